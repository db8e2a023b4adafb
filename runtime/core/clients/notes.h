/* notes.h: what clients have said through ctxsan_lose and ctxsan_property. */
#ifndef CTX_CORE_CLIENTS_NOTES_H
#define CTX_CORE_CLIENTS_NOTES_H

#include "common/profile/builder.h"

void ctx_notes_collect(struct ctx_builder *builder);

/* Makes the losses zero again. */
void ctx_notes_reset(void);

#endif
