/* json_parts.h: the report's JSON, and the parts of it that other documents share. */
#ifndef CTX_LIB_PROFILE_JSON_PARTS_H
#define CTX_LIB_PROFILE_JSON_PARTS_H

#include "common/report/table.h"
#include "common/report/view.h"
#include "lib/profile/json.h"

void ctx_render_json(struct ctx_view *view);

/* The members that describe the run, and what its counts leave out. */
void ctx_json_run(struct ctx_json *json, const struct ctx_view *view);

/* The members of a row that say what it is. */
void ctx_json_subject(struct ctx_json *json, const struct ctx_view *view,
                      const struct ctx_flat_table *table, uint32_t group);

/* Each of these writes one member. */
void ctx_json_frame(struct ctx_json *json, const char *key, const struct ctx_profile *profile,
                    uint32_t context);
void ctx_json_path(struct ctx_json *json, const char *key, const struct ctx_profile *profile,
                   uint32_t context);
void ctx_json_object(struct ctx_json *json, const struct ctx_profile *profile, uint32_t object,
                     bool with_field);
void ctx_json_metrics(struct ctx_json *json, const char *key, const struct ctx_selection *selection,
                      const uint64_t *values, bool zeros);

#endif
