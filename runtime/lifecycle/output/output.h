/* output.h: writes the profile and prints the report, once, however the process ends.
 * The functions here do nothing unless ctx_is_own_process, are safe in a signal handler, and keep
 * errno. */
#ifndef CTX_LIFECYCLE_OUTPUT_OUTPUT_H
#define CTX_LIFECYCLE_OUTPUT_OUTPUT_H

#include <stdbool.h>

struct ctx_out;

/* Call once, after ctx_options_init. */
void ctx_output_init(void);

/* Writes the counts so far to a numbered profile. The label may be null. */
void ctx_output_dump(const char *label);

/* The same, and writes a line with its path, or else returns false and says why there is none. */
bool ctx_output_dump_telling(const char *label, struct ctx_out *out);

/* Runs a function that uses platform/symbolize.h, unless the last profile has been written. */
void ctx_output_with_symbols(void (*function)(void *), void *argument);

enum ctx_ending {
  CTX_ENDING_EXIT,   /* libc has more to do, and other threads run on meanwhile. */
  CTX_ENDING_SUDDEN, /* The caller ends the process next, so no other thread may end it first. */
  CTX_ENDING_CRASH,  /* The same, and the program's memory is not to be trusted. */
};

/* Writes the profile and the report, unless that has been done. `how` goes in the profile. */
void ctx_output_finish(enum ctx_ending ending, const char *how);

/* Around a call that ends the process if it succeeds, such as exec. The first writes the profile
 * and the report; the second removes that profile, since a later one will hold its counts. */
void ctx_output_may_finish(const char *how);
void ctx_output_did_not_finish(void);

void ctx_output_forked(void);

#endif
