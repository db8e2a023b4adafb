/* table.c: expands the rows into constant data with no pointers in it. */
#include "interceptors/libc/table.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <fenv.h>
#include <netdb.h>
#include <pthread.h>
#include <regex.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <termios.h>
#include <threads.h>
#include <time.h>
#include <uchar.h>
#include <ucontext.h>
#include <utime.h>
#include <wchar.h>

#include "interceptors/libc/notation.h"

const char ctx_libc_symbols[] =
#define ROW(symbols, ...) symbols "\n"
#define NO_EFFECT(symbols) symbols "\n"
#include "interceptors/libc/rows/all.def"
    ;
_Static_assert(sizeof ctx_libc_symbols <= UINT16_MAX, "the index holds 16-bit offsets");

const struct ctx_effect ctx_libc_effects[] = {
#define ROW(symbols, ...) __VA_ARGS__, {.operation = CTX_OP_END},
#define NO_EFFECT(symbols) {.operation = CTX_OP_END},
#include "interceptors/libc/rows/all.def"
};
