// Faults in what is listed and what it says of itself.
//
//   bad-platforms         an empty and a broken platform are listed first
//   no-context            creating a context kills the process
//   twin LACK             each device is listed after a twin with a lack: old, no-compiler, no-int64, no-infinity or
//                         round-to-zero; or with an embedded profile that lacks nothing
//   only LACK             the device itself has that lack
//   discrete              the device is a GPU with memory of its own, on a driver that is safe with several queues
//   nvidia                the driver claims to be NVIDIA's, but its compiler takes no inline PTX
//   clock TIMES OVER      the device's clock runs at TIMES / OVER of the true rate

#include "fault.h"

#include <signal.h>

enum {
    DEVICE_TYPE = 0x1000,
    SINGLE_FP_CONFIG = 0x101B,
    COMPILER_AVAILABLE = 0x1028,
    DEVICE_NAME = 0x102B,
    DRIVER_VERSION = 0x102D,
    PROFILE = 0x102E,
    EXTENSIONS = 0x1030,
    HOST_UNIFIED_MEMORY = 0x1035,
    OPENCL_C_VERSION = 0x103D,
    COMPUTE_CAPABILITY_MAJOR_NV = 0x4000,
    PLATFORM_NAME = 0x0902,
};
enum { TYPE_GPU = 4, FP_INF_NAN = 2, FP_ROUND_TO_NEAREST = 4, FP_ROUND_TO_ZERO = 8 };

static char empty_platform, broken_platform, twin;
static void *original;

static int answer(const void *from, size_t bytes, void *to, size_t *size) {
    if (to) memcpy(to, from, bytes);
    if (size) *size = bytes;
    return 0;
}

#define TEXT(text) answer(text, strlen(text) + 1, to, size)
#define NUMBER(Type, number) answer(&(Type){number}, sizeof(Type), to, size)

int clGetPlatformIDs(unsigned room, void **platforms, unsigned *count) {
    if (!is("bad-platforms")) return REAL(clGetPlatformIDs)(room, platforms, count);
    if (platforms) {
        *platforms++ = &empty_platform;
        *platforms++ = &broken_platform;
        room -= 2;
    }
    const int status = REAL(clGetPlatformIDs)(room, platforms, count);
    if (count) *count += 2;
    return status;
}

int clGetPlatformInfo(void *platform, unsigned what, size_t room, void *to, size_t *size) {
    if (platform == &empty_platform || platform == &broken_platform) return -32;
    if (is("nvidia") && what == PLATFORM_NAME) return TEXT("NVIDIA CUDA");
    return REAL(clGetPlatformInfo)(platform, what, room, to, size);
}

int clGetDeviceIDs(void *platform, unsigned long type, unsigned room, void **devices, unsigned *count) {
    if (platform == &empty_platform) return -1;
    if (platform == &broken_platform) return -6;
    if (!is("twin")) return REAL(clGetDeviceIDs)(platform, type, room, devices, count);
    const int status = REAL(clGetDeviceIDs)(platform, type, devices ? room - 1 : 0, devices ? devices + 1 : 0, count);
    if (status == 0 && count) *count += 1;
    if (status == 0 && devices) devices[0] = &twin, original = devices[1];
    return status;
}

static int lacks(const char *lack) { return strcmp(word, lack) == 0; }

int clGetDeviceInfo(void *device, unsigned what, size_t room, void *to, size_t *size) {
    if (device == &twin || is("only")) {
        if (what == DEVICE_NAME) return TEXT("Weakling");
        if (what == PROFILE) return TEXT("EMBEDDED_PROFILE");
        if (what == OPENCL_C_VERSION && lacks("old")) return TEXT("OpenCL C 1.1 ");
        if (what == COMPILER_AVAILABLE) return NUMBER(unsigned, !lacks("no-compiler"));
        if (what == EXTENSIONS) return TEXT(lacks("no-int64") ? "cl_khr_icd" : "cl_khr_icd cles_khr_int64");
        const unsigned long rounding = lacks("round-to-zero") ? FP_ROUND_TO_ZERO : FP_ROUND_TO_NEAREST;
        if (what == SINGLE_FP_CONFIG) return NUMBER(unsigned long, rounding | (lacks("no-infinity") ? 0 : FP_INF_NAN));
    }
    if (is("nvidia") && what == COMPUTE_CAPABILITY_MAJOR_NV) return NUMBER(unsigned, 9);
    if (is("discrete")) {
        if (what == DEVICE_TYPE) return NUMBER(unsigned long, TYPE_GPU);
        if (what == HOST_UNIFIED_MEMORY) return NUMBER(unsigned, 0);
        if (what == DRIVER_VERSION) return TEXT("99.0");
    }
    return REAL(clGetDeviceInfo)(device == &twin ? original : device, what, room, to, size);
}

void *clCreateContext(const void *properties, unsigned count, const void *devices, void *notify, void *data, int *status) {
    if (is("no-context")) raise(SIGKILL);
    return REAL(clCreateContext)(properties, count, devices, notify, data, status);
}

int clGetEventProfilingInfo(void *event, unsigned what, size_t room, unsigned long *time, size_t *size) {
    const int status = REAL(clGetEventProfilingInfo)(event, what, room, time, size);
    if (is("clock") && time) *time = *time / numbers[1] * numbers[0];
    return status;
}
