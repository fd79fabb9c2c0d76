// An NVIDIA card for machines that have none. opencl.c and cuda.c are its two drivers, and PoCL runs its kernels.
// It tests all that we do with a card, but not what NVIDIA's own drivers do: python/tests/gpu is for that.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME "Pretend card"
#define UUID "0123456789abcdef"
#define PTX_HEADER ".address_size 64\n// The source:\n"
// Below capability 8, kernels have little inline PTX, and opencl.c turns that off.
enum { UNITS = 2, GROUP = 1024, LOCAL_BYTES = 48 << 10, CAPABILITY = 7 };

// Every object of an installable driver starts with a table of its functions. These are their places in it.
typedef long (*Function)();
enum {
    GET_PLATFORM_INFO = 1,
    GET_DEVICE_IDS = 2,
    GET_DEVICE_INFO = 3,
    CREATE_CONTEXT = 4,
    CREATE_QUEUE = 9,
    CREATE_BUFFER = 14,
    RELEASE_BUFFER = 18,
    CREATE_PROGRAM = 26,
    BUILD_PROGRAM = 30,
    GET_PROGRAM_INFO = 32,
    CREATE_KERNEL = 34,
    SET_ARGUMENT = 38,
    FINISH = 47,
    ENQUEUE_KERNEL = 59,
    GET_ARGUMENT_INFO = 101,
};

static void *pocl_platform(void) {
    void *platform, *pocl = dlopen("libpocl.so.2", RTLD_NOW);
    Function lookup = dlsym(pocl, "clGetExtensionFunctionAddress");
    ((Function)lookup("clIcdGetPlatformIDsKHR"))(1, &platform, NULL);
    return platform;
}
