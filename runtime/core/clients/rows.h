/* rows.h: the rows that clients count in. */
#ifndef CTX_CORE_CLIENTS_ROWS_H
#define CTX_CORE_CLIENTS_ROWS_H

#include "common/profile/builder.h"
#include "core/clients/clients.h"

unsigned ctx_metric_count(const struct ctxsan_client *client);
/* The bytes of a row's values, and of the client's own space after them. */
size_t ctx_values_size(const struct ctxsan_client *client);

/* Adds an analysis with the help, flags and metrics of a client, and returns its index. */
uint32_t ctx_describe_analysis(struct ctx_builder *builder, const char *name,
                               const struct ctxsan_client *client);

/* Sets aside the rows of a listener's last thread, for its record has a new one. */
void ctx_rows_hand_over(struct ctx_listener *listener);

typedef void ctx_row_visitor(void *data, uint32_t thread, struct ctxsan_key key,
                             const uint64_t *values);

/* Call these with the lock held. The first makes every row zero again. */
void ctx_rows_reset(void);
void ctx_rows_visit(unsigned analysis, ctx_row_visitor *visit, void *data);

#endif
