/* spool.c: each file's name begins with a process id, but for a log's, which ends with one. */
#include "ctxsan/run/spool.h"

#include "common/report/names.h"
#include "common/support/input.h"
#include "common/support/starts.h"
#include "common/support/text.h"
#include "lib/command/cli.h"
#include "lib/command/progress.h"
#include "lib/profile/read.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOG "log"
#define MESSAGE_PREFIX "ctxsan: "

enum { SHOWN_MESSAGES = 10, FOLDER_DEPTH = 3 };

struct ctx_waiting {
  char name[64];
  uint64_t version, beginning;
  long double end;
  bool is_gone; /* Its process was, before the folder was last listed. */
};

static char outer[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

static void remove_folder(void) {
  if (*outer)
    nftw(outer, remove_entry, FOLDER_DEPTH, FTW_DEPTH | FTW_PHYS);
  *outer = '\0';
}

/* A test may change its user, so anyone may write in the inner folder; the outer hides its name. */
static const char *make_folder(struct ctx_arena *arena) {
  const char *base = getenv("TMPDIR");
  if (!base || !*base)
    base = P_tmpdir;
  char *made = ctx_arena_format(arena, "%s/ctxsan-run.XXXXXX", base);
  if (!mkdtemp(made) || !realpath(made, outer))
    ctx_fail("cannot make a folder in %s: %s; TMPDIR chooses another", base, strerror(errno));
  atexit(remove_folder);
  char *inner = ctx_arena_format(arena, "%s/XXXXXX", outer);
  if (!mkdtemp(inner) || chmod(inner, 0733) || chmod(outer, 0711))
    ctx_fail("cannot make a folder in %s: %s; TMPDIR chooses another", base, strerror(errno));
  if (strpbrk(inner, "\"%\n"))
    ctx_fail("%s: Options cannot name a folder with \" or %% in it; TMPDIR chooses another", base);
  return inner;
}

struct ctx_spool *ctx_spool_open(struct ctx_arena *arena) {
  struct ctx_spool *s = CTX_NEW(arena, struct ctx_spool, 1);
  s->arena = arena;
  s->folder = make_folder(arena);
  s->sum = ctx_sum_new(arena, NULL, CTX_DOUBTS_WARN);
  s->sum->agreement.expects_many_programs = true;
  return s;
}

const char *ctx_spool_options(const struct ctx_spool *s) {
  return ctx_arena_format(s->arena, "top=0:output=\"%s/%%p.prof\":log_path=\"%s/" LOG "\"",
                          s->folder, s->folder);
}

static char *path_of(struct ctx_spool *s, const char *name) {
  return ctx_arena_format(&s->scratch, "%s/%s", s->folder, name);
}

static bool is_gone(const char *pid) {
  return kill((pid_t)strtol(pid, NULL, 10), 0) && errno == ESRCH;
}

static void say_once(struct ctx_spool *s, const char *message) {
  uint64_t *said = ctx_map_at(s->arena, &s->said, ctx_hash_bytes(message, strlen(message)));
  if (!*said)
    *CTX_PUSH(s->arena, s->messages, s->message_count) =
        ctx_arena_string(s->arena, message, strlen(message));
  *said = true;
}

static void leave_out(struct ctx_spool *s, const char *why) {
  if (!s->left_out++)
    say_once(s, ctx_arena_format(&s->scratch, "warning: a profile is left out: %s", why));
}

/* A file that is gone was withdrawn by its process. */
static bool load(struct ctx_spool *s, const char *name, struct ctx_profile *profile) {
  const char *path = path_of(s, name), *error = ctx_profile_read(&s->scratch, path, profile);
  if (error && strcmp(error, ctx_error_text(ENOENT)) && !unlink(path))
    leave_out(s, error);
  return !error;
}

static void add(struct ctx_spool *s, const char *name, const struct ctx_profile *p) {
  *CTX_PUSH(s->arena, s->names, s->name_count) = ctx_arena_format(
      s->arena, "%s (pid %s)", p->argument_count ? ctx_base_name(p->strings[p->arguments[0]]) : "?",
      ctx_profile_property(p, "pid"));
  s->sum->agreement.paths = s->names;
  const char *error = ctx_sum_add(s->sum, &s->scratch, s->name_count - 1, p);
  if (error)
    leave_out(s, error);
  unlink(path_of(s, name));
}

static void stop_waiting(struct ctx_spool *s, struct ctx_waiting *waiting) {
  *waiting = s->waiting[--s->waiting_count];
}

/* Removes whichever is the earlier of `new` and one that waits. Returns whether `new` is left. */
static bool supersede(struct ctx_spool *s, const struct ctx_waiting *new, bool is_last) {
  for (struct ctx_waiting *old = s->waiting; old < s->waiting + s->waiting_count; old++) {
    if (old->beginning != new->beginning)
      continue;
    if (!is_last && old->end > new->end)
      return false;
    if (strcmp(old->name, new->name))
      unlink(path_of(s, old->name));
    stop_waiting(s, old);
    break;
  }
  return !ctx_map_get(&s->finished, new->beginning);
}

static void take_profile(struct ctx_spool *s, const char *name) {
  struct stat status;
  struct ctx_waiting new = {0};
  if (stat(path_of(s, name), &status) ||
      ctx_format(new.name, sizeof new.name, "%s", name) >= sizeof new.name)
    return;
  new.version = ctx_hash(ctx_hash(status.st_ino, status.st_mtim.tv_sec), status.st_mtim.tv_nsec);
  for (size_t i = 0; i < s->waiting_count; i++)
    if (s->waiting[i].version == new.version)
      return;
  struct ctx_profile p;
  if (!load(s, name, &p))
    return;
  const char *ended = ctx_profile_property(&p, "ended");
  bool is_last = strcmp(ended, "dump") && strcmp(ended, "exec");
  new.beginning = ctx_period_beginning(&p);
  new.end = strtold(ctx_profile_property(&p, "counted_to"), NULL);
  if (!supersede(s, &new, is_last)) {
    unlink(path_of(s, name));
  } else if (is_last) {
    *ctx_map_at(s->arena, &s->finished, new.beginning) = true;
    add(s, name, &p);
  } else {
    if (s->waiting_count == s->waiting_capacity)
      (void)CTX_PUSH(s->arena, s->waiting, s->waiting_capacity);
    s->waiting[s->waiting_count++] = new;
  }
}

/* A process that sets `top` for itself has a report there too. */
static void take_log(struct ctx_spool *s, const char *name) {
  struct ctx_input log;
  if (!ctx_input_read(&s->scratch, path_of(s, name), CTX_TEXT_LIMIT, &log))
    for (char *line; (line = strsep(&log.bytes, "\n"));)
      if (ctx_starts_with(line, MESSAGE_PREFIX))
        say_once(s, line + strlen(MESSAGE_PREFIX));
  unlink(path_of(s, name));
}

static void take(struct ctx_spool *s, const char *name, bool is_closing) {
  const char *ending = strrchr(name, '.');
  if (*name == '.' || !ending) /* It is still being written. */
    return;
  if (!strcmp(ending, ".prof")) {
    take_profile(s, name);
  } else if (ctx_starts_with(name, LOG ".")) {
    if (is_closing || is_gone(ending + 1))
      take_log(s, name);
  } else if (is_closing || is_gone(name)) {
    s->side_files += !unlink(path_of(s, name));
  }
}

static void collect(struct ctx_spool *s, bool is_closing) {
  if (_setjmp(s->scratch.exhausted))
    _longjmp(s->arena->exhausted, 1);
  for (size_t i = 0; i < s->waiting_count; i++)
    s->waiting[i].is_gone = is_gone(s->waiting[i].name);
  struct dirent **entries = NULL;
  int count = scandir(s->folder, &entries, NULL, versionsort);
  if (count < 0)
    say_once(s, ctx_arena_format(&s->scratch, "warning: profiles are lost: %s: %s", s->folder,
                                 strerror(errno)));
  for (int i = 0; i < count; i++) {
    if (is_closing)
      ctx_progress("merging profiles", (uint64_t)i, (uint64_t)count);
    take(s, entries[i]->d_name, is_closing);
    free(entries[i]);
    ctx_arena_free(&s->scratch);
  }
  free((void *)entries);
  for (size_t i = s->waiting_count; i--;) {
    struct ctx_profile profile;
    if (!is_closing && !s->waiting[i].is_gone)
      continue;
    if (load(s, s->waiting[i].name, &profile))
      add(s, s->waiting[i].name, &profile);
    stop_waiting(s, &s->waiting[i]);
    ctx_arena_free(&s->scratch);
  }
  ctx_arena_free(&s->scratch);
}

void ctx_spool_collect(struct ctx_spool *s) { collect(s, false); }

void ctx_spool_close(struct ctx_spool *s) {
  collect(s, true);
  remove_folder();
  ctx_progress_end();
  ctx_builder_loss(&s->sum->builder, "profiles",
                   "The profiles of some processes could not be added to the others.", s->left_out);
  for (size_t i = 0; i < s->message_count && i < SHOWN_MESSAGES; i++)
    ctx_note("%s", s->messages[i]);
  if (s->message_count > SHOWN_MESSAGES)
    ctx_note("and %zu more such messages", s->message_count - SHOWN_MESSAGES);
  if (s->side_files)
    ctx_note("warning: a trace or a client's file goes with one process, so none is kept; run that "
             "program by itself");
}
