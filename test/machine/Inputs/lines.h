/* lines.h: memory in 64-byte lines, and functions whose every access is kept. */
#define KEPT __attribute__((noinline))

/* The first line is in set 0 of any cache that these tests use. */
#define LINES(name, count) static _Alignas(4096) volatile long name[count][8]
