/* shadow.h: each client's shadow memory: a table of spans that are mapped on first use. */
#ifndef CTX_CORE_CLIENTS_SHADOW_H
#define CTX_CORE_CLIENTS_SHADOW_H

#include "core/base/analyses.h"

CTX_INLINE bool ctx_client_forgets(const struct ctxsan_client *client) {
  return client->shadow_size && !(client->flags & CTXSAN_KEEPS_SHADOW);
}

void ctx_client_shadow_init(unsigned analysis);
char **ctx_client_shadow_table(unsigned analysis);
void ctx_client_shadow_clear_all(unsigned analysis);

/* Zeroes the cells that these bytes touch, for each client that forgets. */
void ctx_client_shadow_forget(uintptr_t begin, uint64_t size);

#endif
