/* math_calls.h: the repeated-call analysis, which is cheap enough for the default build. */
#ifndef CTX_CORE_CALLS_MATH_CALLS_H
#define CTX_CORE_CALLS_MATH_CALLS_H

#include <stdbool.h>

/* Whether there have been more repeats than chance would explain. */
bool ctx_math_calls_repeat(void);
void ctx_math_calls_reset(void);

#endif
