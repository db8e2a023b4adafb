#include "common/profile/profile.h"

#include "common/support/map.h"

#include <string.h>

const char *ctx_profile_property(const struct ctx_profile *profile, const char *name) {
  for (uint32_t i = 0; i < profile->property_count; i++)
    if (!strcmp(profile->strings[profile->properties[i].name], name))
      return profile->strings[profile->properties[i].value];
  return "";
}

const struct ctx_profile_analysis *ctx_profile_analysis_named(const struct ctx_profile *profile,
                                                              const char *name) {
  for (uint32_t i = 0; i < profile->analysis_count; i++)
    if (!strcmp(profile->strings[profile->analyses[i].name], name))
      return &profile->analyses[i];
  return NULL;
}

uint64_t ctx_advice_hash(const struct ctx_profile_advice *a) {
  uint64_t hash = ctx_hash(0, ctx_pair(a->analysis, a->kind));
  return ctx_hash(ctx_hash(hash, ctx_pair(a->context, a->earlier)), ctx_pair(a->object, a->scope));
}
