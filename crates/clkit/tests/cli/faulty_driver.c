// An OpenCL library that is the system's own but for one planted bug, which the variable FAULT names:
//
//   skip-tail             the last work-group of every launch does not run
//   store N BYTES I V     a launch also writes V to 32-bit word I of the Nth buffer of BYTES bytes
//   swap N BYTES I J      a launch leaves words I and J of that buffer exchanged
//   flaky N BYTES I V     as store, from the fourth launch on
//   crash GROUPS          a launch of GROUPS work-groups kills the process
//   hang GROUPS           such a launch never returns
//   error GROUPS          such a launch fails with CL_OUT_OF_RESOURCES
//   no-context            creating a context kills the process
//   bad-platforms         an empty and a broken platform are listed first
//
// It links against the real library, so every function that is not defined here is found there.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

int clEnqueueWriteBuffer(void *, void *, unsigned, size_t, size_t, const void *, unsigned, const void *, void *);
int clEnqueueMarkerWithWaitList(void *, unsigned, const void *, void *);

static char fault[32];
static long numbers[4];
static void *victim;
static int launches, launched_since_read;
static char empty_platform, broken_platform;

__attribute__((constructor)) static void read_fault(void) {
    sscanf(getenv("FAULT"), "%31s %ld %ld %ld %ld", fault, numbers, numbers + 1, numbers + 2, numbers + 3);
}

static int is(const char *name) { return strcmp(fault, name) == 0; }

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

int clGetDeviceIDs(void *platform, unsigned long type, unsigned room, void *devices, unsigned *count) {
    if (platform == &empty_platform) return -1;
    if (platform == &broken_platform) return -6;
    return REAL(clGetDeviceIDs)(platform, type, room, devices, count);
}

void *clCreateContext(const void *properties, unsigned count, const void *devices, void *notify, void *data, int *status) {
    if (is("no-context")) raise(SIGKILL);
    return REAL(clCreateContext)(properties, count, devices, notify, data, status);
}

void *clCreateBuffer(void *context, unsigned long flags, size_t bytes, void *host, int *status) {
    static long seen;
    void *buffer = REAL(clCreateBuffer)(context, flags, bytes, host, status);
    if (bytes == (size_t)numbers[1] && ++seen == numbers[0]) victim = buffer;
    return buffer;
}

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned dimensions, const size_t *offset, const size_t *global,
                           const size_t *local, unsigned waits, const void *wait_list, void *event) {
    size_t items[3];
    memcpy(items, global, dimensions * sizeof *items);
    if (items[0] / local[0] == (size_t)numbers[0]) {
        if (is("crash")) abort();
        while (is("hang")) pause();
        if (is("error")) return -5;
    }
    launches++;
    launched_since_read = 1;
    if (is("skip-tail")) items[0] -= local[0];
    if (items[0] == 0) return clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, local, waits, wait_list, event);
}

// The damage is done just before the buffer is first read, so that no later launch of the same run mends it.
int clEnqueueReadBuffer(void *queue, void *buffer, unsigned blocking, size_t offset, size_t bytes, void *host,
                        unsigned waits, const void *wait_list, void *event) {
    if (buffer == victim && launched_since_read) {
        launched_since_read = 0;
        unsigned words[2] = {0, (unsigned)numbers[3]};
        if (is("swap")) {
            for (int i = 0; i < 2; i++) REAL(clEnqueueReadBuffer)(queue, buffer, 1, 4 * numbers[2 + i], 4, words + i, 0, 0, 0);
            clEnqueueWriteBuffer(queue, buffer, 1, 4 * numbers[3], 4, words, 0, 0, 0);
        }
        if (!is("flaky") || launches >= 4) clEnqueueWriteBuffer(queue, buffer, 1, 4 * numbers[2], 4, words + 1, 0, 0, 0);
    }
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, bytes, host, waits, wait_list, event);
}
