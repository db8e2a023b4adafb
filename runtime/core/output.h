/* output.h: writes the profile and prints the report, once, however the process ends. */
#ifndef CTX_CORE_OUTPUT_H
#define CTX_CORE_OUTPUT_H

/* Call once, after ctx_options_init. It arms every way of ending, and the fork handlers. */
void ctx_output_init(void);

/* Writes the counts so far to a numbered profile. The label may be null. */
void ctx_output_dump(const char *label);

#endif
