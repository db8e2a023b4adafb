/* cells.h: a word for each live heap block, which all threads share. Unlike a client's shadow, it
 * takes little address space, and nothing to clear. */
#ifndef CTX_ANALYSES_ALLOCATION_CELLS_H
#define CTX_ANALYSES_ALLOCATION_CELLS_H

#include <stdint.h>

/* Zero at first; null, with the loss counted, if there is no memory. */
uint32_t *ctx_cell_of_block(uintptr_t address);

/* Makes every cell zero again. */
void ctx_forget_block_cells(void);

#endif
