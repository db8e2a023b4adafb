/* json.h: the parts of the report's JSON that a diff shares. */
#ifndef CTX_REPORT_JSON_H
#define CTX_REPORT_JSON_H

#include "report/table.h"
#include "report/view.h"

/* Members of the whole report, each with its final comma. */
void ctx_json_run(const struct ctx_view *view);
void ctx_json_caveats(const struct ctx_view *view);

/* A comma and the next key of a row. */
void ctx_json_key(const struct ctx_view *view, const char *key);

/* The members of a row that say what it is, each after a comma. */
void ctx_json_subject(const struct ctx_view *view, const struct ctx_table *table, uint32_t group);

void ctx_json_frame(const struct ctx_view *view, uint32_t context, enum ctx_report_by by);
void ctx_json_path(const struct ctx_view *view, uint32_t context, enum ctx_report_by by);
void ctx_json_object(const struct ctx_view *view, uint32_t object, bool with_field);
void ctx_json_metrics(const struct ctx_view *view, const struct ctx_selection *selection,
                      const uint64_t *values, bool zeros);

#endif
