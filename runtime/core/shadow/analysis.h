/* analysis.h: the one analysis that keeps its history in the core's own shadow. The core maps
 * that memory, clears it as objects come and go, and takes its bytes as read; what an access writes
 * there, and what is counted, is the analysis's business. */
#ifndef CTX_CORE_SHADOW_ANALYSIS_H
#define CTX_CORE_SHADOW_ANALYSIS_H

#include "core/base/common.h"

struct ctx_access;
struct ctx_chunk;

/* Its code for one choice of analyses and add-ons. */
struct ctx_shadow_mode {
  struct ctxsan_access_hooks hooks;
  void (*load)(const struct ctx_access *access); /* For those with no hook of their own. */
  void (*store)(const struct ctx_access *access);
};

struct ctx_shadow_analysis {
  /* Called with the lock held, whenever the analyses that run have changed. */
  const struct ctx_shadow_mode *(*choose)(void);
  /* A block begins, full of zeros. */
  void (*on_calloc)(uintptr_t begin, uint64_t size, uint32_t handle);
  /* Part of this page of such a block is about to be forgotten, and with it the page's `zeroed`. */
  void (*on_page_split)(uintptr_t inside);
  /* These bytes' object ends, and some of them may be unread. */
  void (*on_unread)(struct ctx_chunk *chunk, uint64_t offset, uint64_t size, uint32_t handle);
};

/* The analysis sets this at start-up, before anything is watched. */
extern CTX_HIDDEN const struct ctx_shadow_analysis *ctx_shadow_analysis;

#endif
