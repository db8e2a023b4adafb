/* options.h: reads CTXSAN_OPTIONS at start-up, and stops the program at a mistake.
 * One option loads the clients, which add options of their own, so it takes two steps. */
#ifndef CTX_LIFECYCLE_OPTIONS_OPTIONS_H
#define CTX_LIFECYCLE_OPTIONS_OPTIONS_H

/* Sets ctx_options, and passes over any name that is not yet known. */
void ctx_options_init(void);

/* Once the clients are known: reads theirs, and lists them all if `help` asks for that. */
void ctx_options_finish(void);

#endif
