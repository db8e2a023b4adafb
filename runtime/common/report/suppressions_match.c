/* suppressions_match.c: tries each rule once for each name, not once for each context. */
#include "common/report/suppressions.h"

#include "common/report/names.h"
#include "common/support/glob.h"
#include "common/support/map.h"

#include <string.h>

/* A match from the start of the text or from after any `separator`. */
static bool glob_tail(const char *pattern, const char *text, const char *separator, char stop) {
  while (!ctx_glob(pattern, text, stop)) {
    if (!(text = strstr(text, separator)))
      return false;
    text += strlen(separator);
  }
  return true;
}

struct rule {
  struct ctx_suppression is;
  uint32_t index;
  const char *c_name; /* Of a pattern with parameters, which a C function's name lacks; or null. */
};

struct matcher {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  struct rule *rules;
  uint32_t rule_count;
  bool *is_used; /* By a rule's index. If it is not null, every rule is tried. */
};

/* Returns whether the search can stop. */
static bool use(const struct matcher *m, const struct rule *rule) {
  if (m->is_used)
    m->is_used[rule->index] = true;
  return !m->is_used;
}

static bool matches_function(const struct matcher *m, uint32_t function) {
  const char *name = m->profile->strings[m->profile->functions[function].name];
  const char *plain = ctx_plain_name(m->arena, name), *shown = ctx_short_name(m->arena, name);
  for (const struct rule *rule = m->rules; rule < m->rules + m->rule_count; rule++) {
    const char *pattern = rule->is.pattern;
    char stop =
        pattern[0] && pattern[strlen(pattern) - 1] == ')' ? ' ' : '('; /* As before "const". */
    if (rule->is.functions &&
        (glob_tail(pattern, name, "::", stop) || glob_tail(pattern, plain, "::", 0) ||
         glob_tail(pattern, shown, "::", 0) || (rule->c_name && !strcmp(rule->c_name, name))) &&
        use(m, rule))
      return true;
  }
  return false;
}

/* A bare word could be a function's name, so it names a folder only with src: or a slash. */
static bool matches_path(const struct ctx_suppression *rule, const char *path) {
  bool may_be_folder = !rule->functions || strchr(rule->pattern, '/');
  if (may_be_folder || strchr(rule->pattern, '.'))
    return glob_tail(rule->pattern, path, "/", may_be_folder ? '/' : 0);
  return ctx_glob(rule->pattern, ctx_base_name(path), 0);
}

/* Adds the file's suppressed lines to `lines`, and returns whether all of it is suppressed. */
static bool matches_file(const struct matcher *m, uint32_t file, struct ctx_map *lines) {
  for (const struct rule *rule = m->rules; rule < m->rules + m->rule_count; rule++) {
    if (!rule->is.files || !matches_path(&rule->is, m->profile->strings[file]))
      continue;
    if (rule->is.line)
      *ctx_map_at(m->arena, lines, ctx_pair(file, rule->is.line)) = true;
    else if (use(m, rule))
      return true;
  }
  return false;
}

static void select_rules(struct matcher *m, const struct ctx_suppressions *all,
                         const char *analysis) {
  for (uint32_t i = 0; i < all->count; i++) {
    struct ctx_suppression rule = all->rules[i];
    if (!ctx_glob(rule.analysis, analysis, 0))
      continue;
    size_t length = strlen(rule.pattern);
    if (rule.files && rule.pattern[length - 1] == '/') {
      rule.pattern = ctx_arena_string(m->arena, rule.pattern, length - 1);
      rule.functions = false;
    }
    const char *c_name = strchr(rule.pattern, '(') ? ctx_plain_name(m->arena, rule.pattern) : NULL;
    *CTX_PUSH(m->arena, m->rules, m->rule_count) = (struct rule){rule, i, c_name};
  }
}

bool *ctx_suppressed_contexts(struct ctx_arena *arena, const struct ctx_suppressions *suppressions,
                              const struct ctx_profile *profile, const char *analysis) {
  struct matcher m = {.arena = arena, .profile = profile};
  select_rules(&m, suppressions, analysis);
  if (!m.rule_count)
    return NULL;

  enum { UNTRIED, KEPT, HIDDEN };
  char *functions = CTX_NEW(arena, char, profile->function_count);
  char *files = CTX_NEW(arena, char, profile->string_count);
  struct ctx_map lines = {0};
  bool *hidden = CTX_NEW(arena, bool, profile->context_count);
  for (uint32_t i = 1; i < profile->context_count; i++) {
    const struct ctx_profile_context *c = &profile->contexts[i];
    if (functions[c->function] == UNTRIED)
      functions[c->function] = matches_function(&m, c->function) ? HIDDEN : KEPT;
    if (files[c->file] == UNTRIED)
      files[c->file] = matches_file(&m, c->file, &lines) ? HIDDEN : KEPT;
    hidden[i] = hidden[c->parent] || functions[c->function] == HIDDEN || files[c->file] == HIDDEN ||
                (lines.count && ctx_map_get(&lines, ctx_pair(c->file, c->line)));
  }
  return hidden;
}

void ctx_suppressions_find_used(struct ctx_arena *arena,
                                const struct ctx_suppressions *suppressions,
                                const struct ctx_profile *profile, const char *analysis,
                                bool *paths, bool *is_used) {
  struct matcher m = {.arena = arena, .profile = profile, .is_used = is_used};
  select_rules(&m, suppressions, analysis);
  bool *functions = CTX_NEW(arena, bool, profile->function_count);
  bool *files = CTX_NEW(arena, bool, profile->string_count);
  struct ctx_map lines = {0};
  for (uint32_t i = profile->context_count - 1; i; i--) {
    const struct ctx_profile_context *c = &profile->contexts[i];
    if (!paths[i])
      continue;
    if (!functions[c->function])
      matches_function(&m, c->function);
    if (!files[c->file])
      matches_file(&m, c->file, &lines);
    paths[c->parent] = functions[c->function] = files[c->file] = true;
    if (!lines.count || !ctx_map_get(&lines, ctx_pair(c->file, c->line)))
      continue;
    for (const struct rule *rule = m.rules; rule < m.rules + m.rule_count; rule++)
      if (rule->is.line == c->line && matches_path(&rule->is, profile->strings[c->file]))
        use(&m, rule);
  }
}
