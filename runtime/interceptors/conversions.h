/* conversions.h: notices the conversions and modifiers that a program adds to printf. */
#ifndef CTX_INTERCEPTORS_CONVERSIONS_H
#define CTX_INTERCEPTORS_CONVERSIONS_H

/* Finds those that a host registered before it loaded us. */
void ctx_conversions_init(void);

#endif
