// Faults in the compiler. They strike each program whose text has WORD.
//
//   refuse WORD           it does not build
//   bloat WORD            its kernels need more local memory than any device has

#include "fault.h"

enum { PROGRAM_SOURCE = 0x1164, KERNEL_PROGRAM = 0x1194, KERNEL_LOCAL_MEM_SIZE = 0x11B2 };

int clGetProgramInfo(void *, unsigned, size_t, void *, size_t *);
int clGetKernelInfo(void *, unsigned, size_t, void *, size_t *);

static int has_word(void *program) {
    size_t size;
    clGetProgramInfo(program, PROGRAM_SOURCE, 0, NULL, &size);
    char *text = malloc(size);
    clGetProgramInfo(program, PROGRAM_SOURCE, size, text, NULL);
    const int found = strstr(text, word) != NULL;
    free(text);
    return found;
}

int clBuildProgram(void *program, unsigned count, const void *devices, const char *options, void *notify, void *data) {
    if (is("refuse") && has_word(program)) return -11;
    return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

int clGetKernelWorkGroupInfo(void *kernel, void *device, unsigned what, size_t room, void *to, size_t *size) {
    const int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, what, room, to, size);
    if (is("bloat") && what == KERNEL_LOCAL_MEM_SIZE && to) {
        void *program;
        clGetKernelInfo(kernel, KERNEL_PROGRAM, sizeof program, &program, NULL);
        if (has_word(program)) *(unsigned long *)to = 1 << 30;
    }
    return status;
}
