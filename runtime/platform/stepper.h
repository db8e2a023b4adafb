/* stepper.h: finds which code is about to run, by single-stepping a copy of the process.
 *
 * The copy can change nothing outside itself: it has no shared memory, and ends at its first system
 * call. It sends no SIGCHLD, and the program's wait calls do not see it. */
#ifndef CTX_PLATFORM_STEPPER_H
#define CTX_PLATFORM_STEPPER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Only x86-64 lets a process step itself. */
#ifdef __x86_64__
enum { CTX_CAN_STEP = true };
#else
enum { CTX_CAN_STEP = false };
#endif

struct ctx_stepper {
  /* These run in the copy: one first, and the other before each instruction, until it is false. */
  void (*prepare)(void);
  bool (*visit)(void *notes, uintptr_t pc);
  size_t notes_size;
  void *notes; /* Set to what the copy left in zeroed pages, which the caller unmaps; or null. */
  int64_t nanoseconds; /* The CPU time that the copy took. */
};

/* The copy returns from this too, and goes on as the process will. It is safe in a signal handler,
 * and keeps errno. */
void ctx_step_ahead(struct ctx_stepper *stepper);

#endif
