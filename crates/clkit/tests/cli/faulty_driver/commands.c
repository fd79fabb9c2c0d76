// Faults in buffers and launches.
//
//   skip-tail             the last work-group of every launch does not run
//   store N BYTES I V     a launch also writes V to 32-bit word I of the Nth buffer of BYTES bytes
//   swap N BYTES I J      a launch leaves words I and J of that buffer exchanged
//   flaky N BYTES I V     as store, from the fourth launch on
//   crash GROUPS          a launch of GROUPS work-groups kills the process
//   hang GROUPS           such a launch never returns
//   error GROUPS          such a launch fails with CL_OUT_OF_RESOURCES
//   idle GROUPS           such a launch does nothing, except the first time
//   jitter                launches are held up by 0, 10 and 20 ms in turn
//   no-host-pointers      no buffer may use the host's memory
//   no-waiting            a launch starts a second late, and from then on clFinish and mapping fail without waiting
//   discrete              see devices.c; launches take turns, which spares PoCL 3.1 its abort

#include "fault.h"

#include <pthread.h>
#include <unistd.h>

enum { OUT_OF_RESOURCES = -5, INVALID_HOST_PTR = -37, QUEUE_CONTEXT = 0x1090 };
enum { USE_HOST_PTR = 1 << 3, COPY_HOST_PTR = 1 << 5 };

int clEnqueueWriteBuffer(void *, void *, unsigned, size_t, size_t, const void *, unsigned, const void *, void *);
int clEnqueueMarkerWithWaitList(void *, unsigned, const void *, void *);
int clGetCommandQueueInfo(void *, unsigned, size_t, void *, size_t *);
void *clCreateUserEvent(void *, int *);
int clSetUserEventStatus(void *, int);

static void *victim, *gate;
static int launches, launched_since_read;

void *clCreateBuffer(void *context, unsigned long flags, size_t bytes, void *host, int *status) {
    static long seen;
    if (is("no-host-pointers") && flags & USE_HOST_PTR) {
        fputs("refused a host pointer\n", stderr);
        *status = INVALID_HOST_PTR;
        return NULL;
    }
    // What a skipped group leaves unwritten may later be read as an index, and the heap's leftovers would then crash.
    void *zeros = is("skip-tail") && !host ? calloc(bytes, 1) : NULL;
    void *buffer = REAL(clCreateBuffer)(context, zeros ? flags | COPY_HOST_PTR : flags, bytes, zeros ?: host, status);
    free(zeros);
    if (bytes == (size_t)numbers[1] && ++seen == numbers[0]) victim = buffer;
    return buffer;
}

int clFinish(void *queue) { return gate ? OUT_OF_RESOURCES : REAL(clFinish)(queue); }

void *clEnqueueMapBuffer(void *queue, void *buffer, unsigned blocking, unsigned long flags, size_t offset, size_t bytes,
                         unsigned waits, const void *wait_list, void *event, int *status) {
    if (!gate) return REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, bytes, waits, wait_list, event, status);
    *status = OUT_OF_RESOURCES;
    return NULL;
}

static void *open_gate_later(void *unused) {
    sleep(1);
    fputs("the late launch starts\n", stderr);
    clSetUserEventStatus(gate, 0);
    return NULL;
}

// Holds up whatever is enqueued next.
static void close_gate(void *queue) {
    void *context;
    clGetCommandQueueInfo(queue, QUEUE_CONTEXT, sizeof context, &context, NULL);
    gate = clCreateUserEvent(context, NULL);
    clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL);
    pthread_create(&(pthread_t){0}, NULL, open_gate_later, NULL);
}

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void start_turn(void *queue) {
    static void *first_queue;
    pthread_mutex_lock(&turn);
    if (!first_queue) first_queue = queue;
    if (queue != first_queue) fputs("a launch on another queue\n", stderr);
}

static void end_turn(void *queue) {
    clFinish(queue);
    pthread_mutex_unlock(&turn);
}

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned dimensions, const size_t *offset, const size_t *global,
                           const size_t *local, unsigned waits, const void *wait_list, void *event) {
    size_t items[3];
    memcpy(items, global, dimensions * sizeof *items);
    if (items[0] / local[0] == (size_t)numbers[0]) {
        if (is("crash")) abort();
        while (is("hang")) pause();
        if (is("error")) return OUT_OF_RESOURCES;
        static int seen;
        if (is("idle") && seen++) items[0] = 0;
    }
    if (is("jitter")) usleep(launches % 3 * 10000);
    if (is("no-waiting")) close_gate(queue);
    launches++;
    launched_since_read = 1;
    if (is("skip-tail")) items[0] -= local[0];
    if (items[0] == 0) return clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);

    if (is("discrete")) start_turn(queue);
    const int status = REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, local, waits, wait_list, event);
    if (is("discrete")) end_turn(queue);
    return status;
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
