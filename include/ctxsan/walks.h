/* walks.h: how the pass marks the sites of a walk: a loop or a recursion that only looks through
 * one array, list or tree. These are more flags of struct ctxsan_site, and are not for programs. */
#ifndef CTXSAN_WALKS_H
#define CTXSAN_WALKS_H

enum ctxsan_walk_flags {
  CTXSAN_SITE_BEGINS_WALK = 1 << 11, /* A loop or an entry, whose counter counts the walks. */
  CTXSAN_SITE_STEP = 1 << 12,        /* A load of an element, or a call that compares one. */
};

#endif
