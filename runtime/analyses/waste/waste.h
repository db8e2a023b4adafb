/* waste.h: dead stores, silent stores and redundant loads. They share one shadow and one pass over
 * each access, and so they alone use the core's own headers. hooks.c is the place to start. */
#ifndef CTX_ANALYSES_WASTE_WASTE_H
#define CTX_ANALYSES_WASTE_WASTE_H

/* Registers with the core. Call once the options are read. */
void ctx_waste_init(void);

#endif
