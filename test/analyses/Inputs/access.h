/* access.h: accesses and values that the optimiser must leave alone. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define STORE(type, address, ...) (*(type volatile *)(address) = (type){__VA_ARGS__})
#define LOAD(type, address) ((void)*(type volatile *)(address))

#define OPAQUE(value) __extension__({ __typeof__((value) + 0) hidden = (value); __asm__ volatile("" : "+r"(hidden)); hidden; })

/* With no operand, the clobber hands no object over. */
#define FENCE() __asm__ volatile("" ::: "memory")
#define FENCED(call) (void)__extension__({ FENCE(); call; FENCE(); })
