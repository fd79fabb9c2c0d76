// Stands in for libnvidia-opencl.so.1: PoCL, under NVIDIA's name and with the limits of cuda.c's card.
//
// A program's "PTX" is its source, which cuda.c builds again. Each new context is announced on standard error.

#include "card.h"

static Function *functions;
static Function real_platform_info, real_device_info, real_context, real_program, real_program_info;

static int answer(const void *from, size_t bytes, void *to, size_t *size) {
    if (to) memcpy(to, from, bytes);
    if (size) *size = bytes;
    return 0;
}

#define TEXT(text) answer(text, strlen(text) + 1, to, size)
#define NUMBER(Type, number) answer(&(Type){number}, sizeof(Type), to, size)

static int platform_info(void *platform, unsigned what, size_t room, void *to, size_t *size) {
    return what == 0x0902 ? TEXT("NVIDIA CUDA") : real_platform_info(platform, what, room, to, size);
}

static int device_info(void *device, unsigned what, size_t room, void *to, size_t *size) {
    switch (what) {
    case 0x1000: return NUMBER(uint64_t, 4);           // TYPE: a GPU
    case 0x1002: return NUMBER(unsigned, UNITS);       // MAX_COMPUTE_UNITS
    case 0x1004: return NUMBER(size_t, GROUP);         // MAX_WORK_GROUP_SIZE
    case 0x1023: return NUMBER(uint64_t, LOCAL_BYTES); // LOCAL_MEM_SIZE
    case 0x102B: return TEXT(NAME);                    // NAME
    case 0x106A: return answer(UUID, 16, to, size);    // UUID_KHR
    case 0x4000: return NUMBER(unsigned, CAPABILITY);  // COMPUTE_CAPABILITY_MAJOR_NV
    default: return real_device_info(device, what, room, to, size);
    }
}

static long context(void *properties, unsigned count, void *devices, void *notify, void *data, int *status) {
    fputs("a new OpenCL context\n", stderr);
    return real_context(properties, count, devices, notify, data, status);
}

static void define_as_zero(char *text, const char *definition) {
    char *found = strstr(text, definition);
    if (found) found[strlen(definition)] = '0';
}

// PoCL would refuse inline PTX.
static long program(void *context, unsigned count, const char **text, const size_t *length, int *status) {
    char *portable = length ? strndup(*text, *length) : strdup(*text);
    define_as_zero(portable, "#define PTX ");
    define_as_zero(portable, "#define SHUFFLED_BITS ");
    const long made = real_program(context, count, &portable, length, status);
    free(portable);
    return made;
}

static int program_info(void *program, unsigned what, size_t room, void *to, size_t *size) {
    enum { SOURCE = 0x1164, BINARY_SIZES, BINARIES };
    size_t source_bytes;
    real_program_info(program, SOURCE, 0L, NULL, &source_bytes);
    if (what == BINARY_SIZES) return NUMBER(size_t, strlen(PTX_HEADER) + source_bytes);
    if (what != BINARIES) return real_program_info(program, what, room, to, size);
    return real_program_info(program, SOURCE, source_bytes, stpcpy(*(char **)to, PTX_HEADER), NULL);
}

static Function replace(int index, void *with) {
    const Function real = functions[index];
    functions[index] = with;
    return real;
}

static int platforms(unsigned room, void **found, unsigned *count) {
    static void *platform;
    if (!platform) {
        platform = pocl_platform();
        functions = *(Function **)platform;
        real_platform_info = replace(GET_PLATFORM_INFO, platform_info);
        real_device_info = replace(GET_DEVICE_INFO, device_info);
        real_context = replace(CREATE_CONTEXT, context);
        real_program = replace(CREATE_PROGRAM, program);
        real_program_info = replace(GET_PROGRAM_INFO, program_info);
    }
    if (found) *found = platform;
    if (count) *count = 1;
    return 0;
}

void *clGetExtensionFunctionAddress(const char *name) {
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? platforms : NULL;
}
