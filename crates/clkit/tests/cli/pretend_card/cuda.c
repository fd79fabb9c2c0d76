// Stands in for libcuda.so.1. The card's memory is the host's, and a launch is done when it returns.
//
// Stream 7 is always being captured. An address below 4096 is on another card, and one below 8192 on none. Each load,
// allocation and release is announced on standard error.

#include "card.h"

#include <pthread.h>

enum { INVALID_VALUE = 1, INVALID_CONTEXT = 201, CAPTURED_STREAM = 7 };

static Function *cl;
static void *device, *context, *queue;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread int depth;

#define GIVES(name, Type, value, ...) int name(Type *to, ##__VA_ARGS__) { return *to = (value), 0; }
#define IN_CONTEXT if (!depth) return INVALID_CONTEXT

int cuInit(unsigned flags) { return getenv("PRETEND_MISMATCH") ? 803 : 0; }
int cuGetErrorString(int status, const char **to) { return *to = status == 803 ? "the versions differ" : "refused", 0; }
GIVES(cuDriverGetVersion, int, 13000)
GIVES(cuDeviceGetCount, int, 1)
GIVES(cuDeviceGet, int, ordinal, int ordinal)
GIVES(cuDeviceTotalMem_v2, size_t, 8ul << 30)
GIVES(cuDeviceGetAttribute, int, what == 1 ? GROUP : what == 8 ? LOCAL_BYTES : what == 16 ? UNITS : CAPABILITY, int what)
GIVES(cuFuncGetAttribute, int, GROUP)
GIVES(cuCtxGetCurrent, void *, depth ? &depth : NULL)
GIVES(cuStreamCreate, long, 8)
int cuDeviceGetName(char *to) { return strcpy(to, NAME), 0; }
int cuDeviceGetUuid_v2(char *to) { return memcpy(to, UUID, 16), 0; }
int cuCtxPushCurrent_v2(void) { return depth++, 0; }
int cuCtxPopCurrent_v2(void) { return depth--, 0; }
int cuStreamIsCapturing(long stream, int *to) { return *to = stream == CAPTURED_STREAM, 0; }
int cuThreadExchangeStreamCaptureMode(void) { return 0; }
int cuStreamSynchronize(void) { return 0; }
int cuStreamDestroy_v2(void) { return 0; }
int cuMemcpyHtoDAsync_v2(void *to, void *from, size_t bytes) { return memcpy(to, from, bytes), 0; }
int cuMemcpyDtoHAsync_v2(void *to, void *from, size_t bytes) { return memcpy(to, from, bytes), 0; }

int cuPointerGetAttribute(int *ordinal, int what, size_t address) {
    *ordinal = address < 4096;
    return address >= 4096 && address < 8192 ? INVALID_VALUE : 0;
}

int cuMemAlloc_v2(void **to, size_t bytes) {
    IN_CONTEXT;
    fputs("an allocation\n", stderr);
    return posix_memalign(to, 256, bytes);
}

int cuMemFree_v2(void *memory) {
    IN_CONTEXT;
    fputs("a release\n", stderr);
    return free(memory), 0;
}

int cuDevicePrimaryCtxRetain(void **to) {
    pthread_mutex_lock(&lock);
    if (!queue) {
        void *platform = pocl_platform();
        cl = *(Function **)platform;
        cl[GET_DEVICE_IDS](platform, -1UL >> 32, 1, &device, NULL);
        // By its type, since opencl.c announces the contexts that are made for a device.
        context = (void *)cl[CREATE_CONTEXT + 1]((long[]){0x1084, (long)platform, 0}, -1UL >> 32, NULL, NULL, NULL);
        queue = (void *)cl[CREATE_QUEUE](context, device, 0L, NULL);
    }
    pthread_mutex_unlock(&lock);
    return *to = &lock, 0;
}

typedef struct {
    void *program, *kernel;
} Module;

int cuModuleLoadData(Module **to, const char *ptx) {
    IN_CONTEXT;
    fputs("a load\n", stderr);
    const char *source = strstr(ptx, "// The source:");
    Module *module = *to = calloc(1, sizeof(Module));
    module->program = (void *)cl[CREATE_PROGRAM](context, 1, &source, NULL, NULL);
    return cl[BUILD_PROGRAM](module->program, 1, &device, "-cl-std=CL1.2 -cl-kernel-arg-info", NULL, NULL);
}

int cuModuleGetFunction(Module **to, Module *module, const char *name) {
    int status;
    module->kernel = (void *)cl[CREATE_KERNEL](module->program, name, &status);
    return *to = module, status;
}

static size_t size_of(const char *type) {
    const size_t lanes = strchr(type, '4') ? 4 : 1;
    return lanes * (strstr(type, "long") || strstr(type, "double") ? 8 : 4);
}

int cuLaunchKernel(Module *module, unsigned groups, unsigned y, unsigned z, unsigned group, unsigned group_y,
                   unsigned group_z, unsigned local_bytes, void *stream, void **arguments) {
    enum { SPACE = 0x1196, TYPE = 0x1198, GLOBAL = 0x119B, LOCAL = 0x119C, USE_HOST_PTR = 8 };
    IN_CONTEXT;
    pthread_mutex_lock(&lock);
    void *kernel = module->kernel, *buffers[32] = {0};
    int status = 0, space;
    char type[64];
    for (int i = 0; !(int)cl[GET_ARGUMENT_INFO](kernel, i, SPACE, sizeof space, &space, NULL); i++) {
        cl[GET_ARGUMENT_INFO](kernel, i, TYPE, sizeof type, type, NULL);
        if (space == GLOBAL) {
            // PoCL hands the kernel the address itself, so the buffer's size does not matter.
            void *address = *(void **)arguments[i];
            if (address) buffers[i] = (void *)cl[CREATE_BUFFER](context, (long)USE_HOST_PTR, 1L, address, NULL);
            status |= cl[SET_ARGUMENT](kernel, i, sizeof(void *), buffers + i);
        } else if (space == LOCAL) {
            status |= cl[SET_ARGUMENT](kernel, i, (size_t)local_bytes, NULL);
        } else {
            status |= cl[SET_ARGUMENT](kernel, i, size_of(type), arguments[i]);
        }
    }
    const size_t items = (size_t)groups * group, size = group;
    status |= cl[ENQUEUE_KERNEL](queue, kernel, 1, NULL, &items, &size, 0L, NULL, NULL);
    status |= cl[FINISH](queue);
    for (int i = 0; i < 32; i++) {
        if (buffers[i]) cl[RELEASE_BUFFER](buffers[i]);
    }
    pthread_mutex_unlock(&lock);
    return status ? INVALID_VALUE : 0;
}
