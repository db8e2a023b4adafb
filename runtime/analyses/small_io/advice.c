#include "ctxsan/advice.h"

/* A buffer saves the entry to the kernel, and not the copying or the formatting. */
#define SAVED_PART 0.9
#define BYTES_PER_ENTRY 1024.0 /* Copying so many takes about as long as the entry. */

/* At most, to read a file's byte and make sense of it. */
#define PARSED_BYTE_NANOSECONDS 20.0

static bool is_mostly(const struct ctxsan_evidence *e, const char *metric) {
  return ctxsan_count(e, metric) > e->waste / 2;
}

/* The reads and the close go with an open. They are somewhere in its loop or its function, which
 * may do much else. */
static double time_around(const struct ctxsan_evidence *e, uint32_t open) {
  struct ctxsan_context_facts user = ctxsan_facts_at(e, ctxsan_facts_at(e, open).user);
  return ctxsan_time_share(e, user.loop ? user.loop : user.caller);
}

/* No more is repeated than was done the first time, which may have been only a look. */
static double reopening_gain(const struct ctxsan_evidence *e) {
  double own = ctxsan_time_share(e, e->row.context), least = 1.5 * e->time;
  double around = own > 0 ? time_around(e, e->row.context) * e->time / own : 0;
  if (around > time_around(e, e->row.earlier))
    around = time_around(e, e->row.earlier);
  double most = 3 * e->time +
                ctxsan_nanoseconds(e, PARSED_BYTE_NANOSECONDS * (double)ctxsan_count(e, "reread"));
  return around < least ? least : around < most ? around : most;
}

static double gain(const struct ctxsan_evidence *e) {
  double copying = (double)ctxsan_count(e, "moved") / (double)e->waste / BYTES_PER_ENTRY;
  return is_mostly(e, "reopens") ? reopening_gain(e) : SAVED_PART * e->time / (1 + copying);
}

/* Places that take turns at a descriptor need one buffer between them. */
static uint64_t common_fix(const struct ctxsan_evidence *e) {
  return e->same_site || is_mostly(e, "reopens")
             ? 0
             : 1 + is_mostly(e, "reads") + 2 * is_mostly(e, "flushes");
}

/* Needs only a wasted row: no piece of advice drops a byte, or holds one back from a reader. */
static const char *advise(const struct ctxsan_evidence *e) {
  if (is_mostly(e, "reopens"))
    return ctxsan_count(e, "reread")
               ? "The file had not changed since it was last opened. Read it once and keep the "
                 "result, or keep it open. If it can change, check its time with stat first."
               : "The same file is opened again to append to it. Keep it open with a buffer, and "
                 "flush where a reader must see the data.";
  if (is_mostly(e, "reads"))
    return is_mostly(e, "flushes")
               ? "The stream has no buffer, so each small read is a system call. Give it one with "
                 "setvbuf, unless another process reads on from the same descriptor."
               : "Each small read is a system call. Read 64 KiB at a time into a buffer, or use "
                 "stdio, unless another process reads on from the same descriptor.";
  if (!is_mostly(e, "flushes"))
    return "Each small write is a system call. Collect the bytes in a buffer, and write it when it "
           "is full, before waiting for a reply, and at the end.";
  if (ctxsan_made_by(e->later, "flush") || ctxsan_made_by(e->later, "endl") ||
      ctxsan_made_by(e->later, "_ZNSolsEPF"))
    return ctxsan_say(e,
                      "Each flush is a system call for a few bytes. Let the buffer fill%s, and "
                      "flush only where a reader must see the data.",
                      ctxsan_made_by(e->later, "fflush") ? "" : " (write '\\n', not std::endl)");
  return "The stream is unbuffered or line-buffered, so each small write is a system call. Give it "
         "a full buffer, as setvbuf does with _IOFBF, and flush where a "
         "reader must see the data.";
}

const struct ctxsan_advisor ctx_small_io_advisor = {
    .verb = "made",
    .words = {{"wasted", "needless system calls", "earlier call", "needless system call",
               "called in", "called again in", "called twice in"}},
    .needs_pair = true,
    .gain = gain,
    .common_fix = common_fix,
    .advise = advise,
};
