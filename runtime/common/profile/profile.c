#include "common/profile/profile.h"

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
