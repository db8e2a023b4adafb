/* costly_call.h: library calls that have a cheaper equivalent. Nothing runs with the program: each
 * profile's counts say how often they were made, and how little each did. */
#ifndef CTX_ANALYSES_COSTLY_CALL_COSTLY_CALL_H
#define CTX_ANALYSES_COSTLY_CALL_COSTLY_CALL_H

#include "core/paths/paths.h"

/* Starts zeroed, but for `paths`. */
struct ctx_costly_calls {
  struct ctx_paths *paths;
  struct ctx_map kinds;   /* By the address of a symbol; plus one. */
  struct ctx_map indexes; /* Into `list`, by a thread and a site's handle; plus one. */
  struct ctx_costly_site {
    uint32_t thread, handle, kind;
    bool is_programs; /* The callee only has a library function's name. */
    uint64_t calls, bytes, callbacks;
  } *list;
  uint32_t count;
};

/* Give it every count of bytes loaded or stored, and every frame. */
void ctx_costly_calls_add_bytes(struct ctx_costly_calls *calls, uint32_t thread, uint32_t handle,
                                uint64_t bytes);
void ctx_costly_calls_add_frame(struct ctx_costly_calls *calls, uint32_t thread,
                                const struct ctx_frame *frame, const uint64_t *counters);

/* Adds the analysis to the profile. Unless it was named, views show it only if it found much. */
void ctx_costly_calls_collect(const struct ctx_costly_calls *calls, bool was_named);

#endif
