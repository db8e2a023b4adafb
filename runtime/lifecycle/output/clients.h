/* clients.h: puts what the clients have counted, and their advice, into a profile. */
#ifndef CTX_LIFECYCLE_OUTPUT_CLIENTS_H
#define CTX_LIFECYCLE_OUTPUT_CLIENTS_H

#include "core/paths/paths.h"

/* Call these with the lock held, in this order, and the last when the profile has all else. The
 * first returns whether any has on_counts. */
bool ctx_clients_describe(struct ctx_builder *builder);
void ctx_clients_add_counts(struct ctx_builder *builder, struct ctx_profile_row row,
                            struct ctxsan_counts counts);
void ctx_clients_collect(struct ctx_paths *paths);
void ctx_clients_record_advice(struct ctx_builder *builder);

#endif
