// An OpenCL library that is the system's own but for one planted bug, which the variable FAULT names. Each file lists
// its faults. It links against the real library, so every function that is not defined here is found there.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

// FAULT is a name, and then up to four numbers or one word.
static char fault[32], word[64];
static long numbers[4];

__attribute__((constructor)) static void read_fault(void) {
    sscanf(getenv("FAULT"), "%31s %ld %ld %ld %ld", fault, numbers, numbers + 1, numbers + 2, numbers + 3);
    sscanf(getenv("FAULT"), "%*s %63s", word);
}

static int is(const char *name) { return strcmp(fault, name) == 0; }
