#include "lifecycle/run/family.h"

#include "common/support/digits.h"
#include "common/support/family_mark.h"
#include "common/support/input.h"
#include "common/support/out.h"
#include "common/support/starts.h"
#include "common/support/syscall.h"
#include "core/base/process.h"
#include "lifecycle/run/run.h"
#include "platform/system.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>

static bool has_ancestor;
static atomic_bool has_forked;

static struct rlimit limit_of(long pid) {
  struct rlimit limit = {0};
  ctx_syscall(SYS_prlimit64, pid, RLIMIT_LOCKS, 0, &limit);
  return limit;
}

static void set_mark(long pid, union ctx_family_mark mark, rlim_t hard_limit) {
  ctx_syscall(SYS_prlimit64, pid, RLIMIT_LOCKS, &((struct rlimit){mark.limit, hard_limit}), 0);
}

static bool is_same_process(union ctx_family_mark a, union ctx_family_mark b) {
  return a.magic == b.magic && a.pid == b.pid && a.start_time == b.start_time;
}

/* The process that has this id now is changed only if it bears the very mark that we inherited. */
static void tell_first_process(union ctx_family_mark inherited) {
  struct rlimit limit = limit_of(inherited.pid);
  if (!is_same_process((union ctx_family_mark){limit.rlim_cur}, inherited))
    return;
  inherited.has_descendants = true;
  set_mark(inherited.pid, inherited, limit.rlim_max);
}

const char *ctx_family_options(struct ctx_arena *arena) {
  union ctx_family_mark mark = {limit_of(0).rlim_cur};
  if (mark.magic != CTX_FAMILY_RUN_MAGIC)
    return "";
  char path[64], target[64];
  ctx_format(path, sizeof path, "/proc/%u/fd/%u", (unsigned)mark.run.pid,
             (unsigned)mark.run.descriptor);
  struct ctx_input input;
  bool found = ctx_read_link(path, target, sizeof target) &&
               ctx_starts_with(target, "/memfd:" CTX_RUN_OPTIONS_NAME) &&
               !ctx_input_read(arena, path, SIZE_MAX, &input);
  return found ? input.bytes : "";
}

void ctx_family_init(void) {
  struct rlimit limit = limit_of(0);
  union ctx_family_mark inherited = {limit.rlim_cur};
  union ctx_family_mark own = {
      .pid = ctx_pid, .start_time = ctx_run_start_time(), .magic = CTX_FAMILY_MAGIC};
  if (inherited.magic == CTX_FAMILY_RUN_MAGIC) {
    has_ancestor = true;
  } else if (inherited.magic != CTX_FAMILY_MAGIC) {
    set_mark(0, own, limit.rlim_max);
  } else if (!is_same_process(inherited, own)) {
    has_ancestor = true;
    tell_first_process(inherited);
  }
}

void ctx_family_add_child(void) { has_forked = true; }

bool ctx_is_descendant(void) { return has_ancestor || ctx_run.is_forked; }

/* It reads a file, since a program need not be allowed prlimit. */
bool ctx_has_descendants(void) {
  static const char label[] = "Max file locks";
  char limits[2048] = {0};
  ctx_read_file("/proc/self/limits", limits, sizeof limits - 1);
  const char *value = strstr(limits, label);
  union ctx_family_mark mark = {0};
  if (value) {
    value += strlen(label);
    value += strspn(value, " ");
    mark.limit = ctx_take_digits(&value);
  }
  return !ctx_is_descendant() &&
         (has_forked || (mark.magic == CTX_FAMILY_MAGIC && mark.has_descendants));
}
