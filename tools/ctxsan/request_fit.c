/* request_fit.c: checks the names in a request against the profiles that it is for. */
#include "ctxsan/request.h"

#include "common/report/text_columns.h"
#include "common/support/nearest.h"

#include <string.h>

const char **ctx_analysis_names_of(struct ctx_arena *arena, const struct ctx_profile *profile) {
  const char **names = CTX_NEW(arena, const char *, profile->analysis_count + 1);
  for (uint32_t i = 0; i < profile->analysis_count; i++)
    names[i] = profile->strings[profile->analyses[i].name];
  return names;
}

static void check_analysis(const struct ctx_request *request, const struct ctx_profile *p,
                           const char *path) {
  const char *wanted = request->options.analysis;
  if (!wanted || ctx_profile_analysis_named(p, wanted))
    return;
  if (!p->analysis_count)
    ctx_fail("%s: It has no analyses", path);
  ctx_fail("%s: It has no analysis '%s'; the nearest that was run is '%s'", path, wanted,
           ctx_nearest(wanted, strlen(wanted), ctx_analysis_names_of(request->arena, p),
                       p->analysis_count));
}

/* A rule may name a client of any of the profiles. */
static void load_suppressions(struct ctx_request *request,
                              const struct ctx_profile *const *profiles, size_t count) {
  if (!request->suppression_file_count)
    return;
  const char **names = NULL;
  size_t name_count = 0;
  for (size_t i = 0; i < count; i++)
    for (const char **name = ctx_analysis_names_of(request->arena, profiles[i]); *name; name++)
      *CTX_PUSH(request->arena, names, name_count) = *name;
  *CTX_PUSH(request->arena, names, name_count) = NULL;
  struct ctx_suppressions *rules = CTX_NEW(request->arena, struct ctx_suppressions, 1);
  for (size_t i = 0; i < request->suppression_file_count; i++) {
    const char *error =
        ctx_suppressions_load(request->arena, request->suppression_files[i], names, rules);
    if (error)
      ctx_fail("%s", error);
  }
  request->options.suppressions = rules;
}

/* A pattern for --metrics, or else a name. */
static void check_metric(const struct ctx_request *request, const struct ctx_profile *p,
                         const char *wanted, bool is_pattern) {
  const char **names = NULL, *only = request->options.analysis;
  size_t count = 0;
  for (const struct ctx_profile_analysis *a = p->analyses; a < p->analyses + p->analysis_count; a++)
    for (uint32_t i = 0; i < a->metric_count && ctx_shows_analysis(&request->options, p, a); i++) {
      const char *name = p->strings[a->metrics[i].name];
      if (is_pattern ? ctx_names_metric(request->arena, wanted, p->strings[a->name], name)
                     : !strcmp(wanted, name))
        return;
      *CTX_PUSH(request->arena, names, count) = name;
    }
  if (count)
    ctx_fail("%s: It has no metric '%s'%s%s; the nearest is '%s'", request->operands[0], wanted,
             only ? " in " : "", only ? only : "",
             ctx_nearest(wanted, strlen(wanted), names, count));
}

void ctx_request_check_metric(const struct ctx_request *request, const struct ctx_profile *profile,
                              const char *name) {
  if (name)
    check_metric(request, profile, name, false);
}

static void check_metrics(const struct ctx_request *request, const struct ctx_profile *profile) {
  ctx_request_check_metric(request, profile, request->options.sort);
  const char *list = request->options.metrics ? request->options.metrics : "";
  for (size_t length; *list; list += length + (list[length] != '\0')) {
    length = strcspn(list, ",");
    check_metric(request, profile, ctx_arena_string(request->arena, list, length), true);
  }
}

static bool has_match(struct ctx_arena *arena, const struct ctx_profile *profile,
                      struct ctx_suppression *rule) {
  const bool *matched =
      ctx_suppressed_contexts(arena, &(struct ctx_suppressions){rule, 1}, profile, "");
  return matched && memchr(matched, true, profile->context_count);
}

/* An empty report would pass for a clean one. */
static void check_focus(const struct ctx_request *request,
                        const struct ctx_profile *const *profiles, size_t count) {
  for (uint32_t i = 0; i < request->focus.count; i++) {
    struct ctx_suppression *rule = &request->focus.rules[i];
    size_t at = 0;
    while (at < count && !has_match(request->arena, profiles[at], rule))
      at++;
    if (at == count)
      ctx_fail("%s: No function or file in it matches --focus=%s; a pattern matches a whole name, "
               "and * stands for any text",
               request->operands[0], rule->pattern);
  }
}

static bool has_thread(const struct ctx_profile *profile, uint32_t thread) {
  if (thread < profile->threads)
    return true;
  for (uint32_t i = 0; i < profile->analysis_count; i++)
    for (uint32_t row = 0; row < profile->analyses[i].row_count; row++)
      if (profile->analyses[i].rows[row].thread == thread)
        return true;
  return false;
}

static void check_thread(const struct ctx_request *request,
                         const struct ctx_profile *const *profiles, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (has_thread(profiles[i], request->options.thread))
      return;
  ctx_fail("%s: It has no thread %u; it has %u, numbered from 0", request->operands[0],
           request->options.thread, profiles[0]->threads);
}

void ctx_request_fit(struct ctx_request *request, const struct ctx_profile *const *profiles,
                     size_t count) {
  struct ctx_report_options *options = &request->options;
  if (ctx_is_by_data(options->by)) {
    if (options->tree)
      ctx_fail("--tree goes with --by=context, line, function, file or module");
    /* An object has no callees, and both accesses of a pair have the same one. */
    options->inclusive = options->earlier = false;
  }
  if (options->one_thread)
    check_thread(request, profiles, count);
  for (size_t i = 0; i < count; i++)
    check_analysis(request, profiles[i], request->operands[i]);
  load_suppressions(request, profiles, count);
  check_metrics(request, profiles[0]);
  check_focus(request, profiles, count);
}
