// An OpenCL library that poses as one GPU, saves every program that it is asked to build, and runs no kernel.
//
//   GPU       compute units, group size, local KiB, global MiB, largest buffer in MiB, whether it shares the host's
//             memory, floats in a vector, whether it has f64, and NVIDIA's compute capability or 0
//   PROGRAMS  the folder for the programs
//
// Each build prints "program PATH<tab>OPTIONS". Objects other than memory are never freed.

#define _GNU_SOURCE
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SUCCESS = 0, NO_MEMORY = -4, OUT_OF_RESOURCES = -5, BUILD_FAILURE = -11, INVALID_KERNEL_NAME = -46 };

// Kernels do nothing here, so a host loop that waits for their result would never end.
#define MOST_LAUNCHES_OF_A_PLAN 20000

static struct {
    uint64_t units, group, local_kib, global_mib, buffer_mib, shares, floats, f64, capability;
} gpu;
static _Atomic long launches;
// Stands for every object that has no state.
static char anything;

__attribute__((constructor)) static void read_gpu(void) {
    sscanf(getenv("GPU"), "%lu %lu %lu %lu %lu %lu %lu %lu %lu", &gpu.units, &gpu.group, &gpu.local_kib,
           &gpu.global_mib, &gpu.buffer_mib, &gpu.shares, &gpu.floats, &gpu.f64, &gpu.capability);
}

// Queries. Each function that uses these macros names its last three parameters as ANSWER does.

#define ANSWER size_t room, void *to, size_t *size
#define BYTES(from, count) return reply(from, count, room, to, size)
#define TEXT(text) BYTES(text, strlen(text) + 1)
#define NUMBER(number) BYTES(&(uint64_t){number}, room == 4 ? 4 : 8)
#define THREE(number) BYTES(((size_t[]){number, number, number}), 3 * sizeof(size_t))

static int reply(const void *from, size_t count, ANSWER) {
    if (to) memcpy(to, from, count < room ? count : room);
    if (size) *size = count;
    return SUCCESS;
}

int clGetPlatformIDs(unsigned room, void **found, unsigned *count) {
    if (found) *found = &anything;
    if (count) *count = 1;
    return SUCCESS;
}

int clGetDeviceIDs(void *platform, uint64_t type, unsigned room, void **found, unsigned *count) {
    return clGetPlatformIDs(room, found, count);
}

int clGetPlatformInfo(void *platform, unsigned what, ANSWER) { TEXT(gpu.capability ? "NVIDIA CUDA" : "Offline"); }

int clGetDeviceInfo(void *device, unsigned what, ANSWER) {
    switch (what) {
    case 0x1000: NUMBER(1 << 2);                               // TYPE: a GPU
    case 0x1002: NUMBER(gpu.units);                            // MAX_COMPUTE_UNITS
    case 0x1003: NUMBER(3);                                    // MAX_WORK_ITEM_DIMENSIONS
    case 0x1004: NUMBER(gpu.group);                            // MAX_WORK_GROUP_SIZE
    case 0x1005: THREE(gpu.group);                             // MAX_WORK_ITEM_SIZES
    case 0x100A: NUMBER(gpu.floats);                           // PREFERRED_VECTOR_WIDTH_FLOAT
    case 0x1010: NUMBER(gpu.buffer_mib << 20);                 // MAX_MEM_ALLOC_SIZE
    case 0x101B: NUMBER(7);                                    // SINGLE_FP_CONFIG: subnormals, infinities, to nearest
    case 0x101F: NUMBER(gpu.global_mib << 20);                 // GLOBAL_MEM_SIZE
    case 0x1023: NUMBER(gpu.local_kib << 10);                  // LOCAL_MEM_SIZE
    case 0x1026 ... 0x1028: NUMBER(1);                         // ENDIAN_LITTLE, AVAILABLE, COMPILER_AVAILABLE
    case 0x102B ... 0x102D: TEXT("Offline");                   // NAME, VENDOR, DRIVER_VERSION
    case 0x102E: TEXT("FULL_PROFILE");                         // PROFILE
    case 0x102F: TEXT("OpenCL 1.2");                           // VERSION
    case 0x1030: TEXT(gpu.f64 ? "cl_khr_fp64" : "");           // EXTENSIONS
    case 0x1035: NUMBER(gpu.shares);                           // HOST_UNIFIED_MEMORY
    case 0x103D: TEXT("OpenCL C 1.2");                         // OPENCL_C_VERSION
    case 0x4000: NUMBER(gpu.capability);                       // COMPUTE_CAPABILITY_MAJOR_NV
    default: NUMBER(0);
    }
}

// Programs. A program is its text, and a kernel is the number of its parameters.

typedef struct {
    char *text, *expanded;
} Program;

static void *made(void *object, int *status, int failure) {
    *status = object ? SUCCESS : failure;
    return object;
}

void *clCreateProgramWithSource(void *context, unsigned count, const char **texts, const size_t *lengths, int *status) {
    Program *program = calloc(1, sizeof *program);
    program->text = strndup(texts[0], lengths[0]);
    return made(program, status, NO_MEMORY);
}

int clBuildProgram(Program *program, unsigned count, void *devices, const char *options, void *notify, void *data) {
    static _Atomic int built;
    char path[4096], command[128];
    const int number = ++built;
    snprintf(path, sizeof path, "%s/%d.cl", getenv("PROGRAMS"), number);
    FILE *file = fopen(path, "w");
    if (!file || fputs(program->text, file) < 0 || fclose(file)) abort();
    dprintf(1, "program %s\t%s\n", path, options);

    // Parameter lists can come from macros. An #error is left for the real compilers to report.
    snprintf(command, sizeof command, "cc -E -P -undef -x c \"$PROGRAMS/%d.cl\" 2>/dev/null", number);
    FILE *expansion = popen(command, "r");
    const ssize_t length = getdelim(&program->expanded, &(size_t){0}, '\0', expansion);
    pclose(expansion);
    return length > 0 ? SUCCESS : BUILD_FAILURE;
}

static int is_word(const char *at, size_t length, const char *word) {
    return length == strlen(word) && strncmp(at, word, length) == 0;
}

// Where the parameters of kernel `name` start, or null.
static const char *find_parameters(const char *at, const char *name) {
    for (int in_signature = 0; *at; at++) {
        size_t length = 0;
        while (isalnum(at[length]) || at[length] == '_') length++;
        if (in_signature && is_word(at, length, name)) return strchr(at, '(') + 1;
        if (is_word(at, length, "kernel") || is_word(at, length, "__kernel")) in_signature = 1;
        if (*at == '{') in_signature = 0;
        if (length) at += length - 1;
    }
    return NULL;
}

void *clCreateKernel(Program *program, const char *name, int *status) {
    const char *at = find_parameters(program->expanded, name);
    if (!at) return made(NULL, status, INVALID_KERNEL_NAME);
    uintptr_t parameters = 1;
    for (int depth = 1; depth > 0; at++) {
        depth += (*at == '(') - (*at == ')');
        parameters += *at == ',' && depth == 1;
    }
    launches = 0;
    return made((void *)parameters, status, NO_MEMORY);
}

int clGetProgramBuildInfo(void *program, void *device, unsigned what, ANSWER) { TEXT(""); }

int clGetKernelInfo(void *kernel, unsigned what, ANSWER) { NUMBER((uintptr_t)kernel); }

int clGetKernelWorkGroupInfo(void *kernel, void *device, unsigned what, ANSWER) {
    if (what == 0x11B1) THREE(0);                              // COMPILE_WORK_GROUP_SIZE
    NUMBER(what == 0x11B0 ? gpu.group : 0);                    // WORK_GROUP_SIZE
}

// Memory and commands. A buffer is a block of the heap, even where the host lends its own.

#define EVENTS unsigned waits, const void *wait_list, void **event

static int done(void **event) {
    if (event) *event = &anything;
    return SUCCESS;
}

void *clCreateBuffer(void *context, uint64_t flags, size_t bytes, void *host, int *status) {
    return made(calloc(bytes, 1), status, NO_MEMORY);
}

int clReleaseMemObject(void *buffer) {
    free(buffer);
    return SUCCESS;
}

int clEnqueueWriteBuffer(void *queue, char *buffer, unsigned blocks, size_t at, size_t bytes, void *host, EVENTS) {
    memcpy(buffer + at, host, bytes);
    return done(event);
}

int clEnqueueReadBuffer(void *queue, char *buffer, unsigned blocks, size_t at, size_t bytes, void *host, EVENTS) {
    memcpy(host, buffer + at, bytes);
    return done(event);
}

int clEnqueueCopyBuffer(void *queue, char *from, char *to, size_t from_at, size_t to_at, size_t bytes, EVENTS) {
    memmove(to + to_at, from + from_at, bytes);
    return done(event);
}

int clEnqueueFillBuffer(void *queue, char *buffer, void *pattern, size_t size, size_t at, size_t bytes, EVENTS) {
    for (size_t filled = 0; filled < bytes; filled += size) memcpy(buffer + at + filled, pattern, size);
    return done(event);
}

void *clEnqueueMapBuffer(
    void *queue, char *buffer, unsigned blocks, uint64_t flags, size_t at, size_t bytes, EVENTS, int *status) {
    *status = done(event);
    return buffer + at;
}

int clEnqueueUnmapMemObject(void *queue, void *buffer, void *mapped, EVENTS) { return done(event); }

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned axes, void *offset, void *items, void *group, EVENTS) {
    return ++launches > MOST_LAUNCHES_OF_A_PLAN ? OUT_OF_RESOURCES : done(event);
}

void *clCreateContext(void *properties, unsigned count, void *devices, void *notify, void *data, int *status) {
    return made(&anything, status, NO_MEMORY);
}

void *clCreateCommandQueue(void *context, void *device, uint64_t properties, int *status) {
    return made(&anything, status, NO_MEMORY);
}

int clGetEventProfilingInfo(void *event, unsigned what, ANSWER) { NUMBER(0); }

#define DOES_NOTHING(name) \
    int name(void) { return SUCCESS; }

DOES_NOTHING(clSetKernelArg)
DOES_NOTHING(clFlush)
DOES_NOTHING(clFinish)
DOES_NOTHING(clWaitForEvents)
DOES_NOTHING(clReleaseEvent)
DOES_NOTHING(clReleaseKernel)
DOES_NOTHING(clReleaseProgram)
DOES_NOTHING(clReleaseCommandQueue)
DOES_NOTHING(clReleaseContext)
