/* doctor.c: `ctxsan doctor` checks the installation, tries it on a small program, and says what to
 * fix. A problem stops CtxSan from working and makes the status 1; a warning does not. */
#include "config.h"
#include "lib/command/cli.h"
#include "lib/command/commands.h"
#include "lib/process/process.h"
#include "lib/process/words.h"

#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REINSTALL                                                                                  \
  "install CtxSan again: cmake --build BUILD && cmake --install BUILD --prefix PREFIX"

enum verdict { OK, WARNING, PROBLEM };

struct doctor {
  unsigned problems;
};

__attribute__((format(printf, 4, 5))) static void say(struct doctor *doctor, enum verdict verdict,
                                                      const char *topic, const char *format, ...) {
  static const char *const labels[] = {[OK] = "ok", [WARNING] = "warning", [PROBLEM] = "problem"};
  doctor->problems += verdict == PROBLEM;
  printf("%-8s %-11s", labels[verdict], topic);
  va_list list;
  va_start(list, format);
  vprintf(format, list);
  va_end(list);
  putchar('\n');
}

static void say_under(const char *label, const char *text) {
  enum { MAX_LINES = 8 };
  for (int lines = 0; *text && lines < MAX_LINES; lines++) {
    int length = (int)strcspn(text, "\n");
    printf("%-8s %-11s%.*s\n", "", lines ? "" : label, length, text);
    text += length + (text[length] == '\n');
  }
}

static void advise(const char *remedy) { say_under("  fix:", remedy); }

static void check_compiler(struct doctor *doctor) {
  int status;
  char *version = ctx_run_captured((char *[]){CTX_CLANG, "-dumpversion", NULL}, &status);
  version[strcspn(version, "\n")] = '\0';
  if (status != 0) {
    say(doctor, PROBLEM, "compiler", CTX_CLANG " does not run: %s", version);
    advise("install clang " CTX_LLVM_MAJOR " (Debian: clang-" CTX_LLVM_MAJOR ")");
  } else if (!ctx_word_after(CTX_LLVM_VERSION, version)) {
    say(doctor, ctx_word_after(version, CTX_LLVM_MAJOR ".") ? WARNING : PROBLEM, "compiler",
        CTX_CLANG " is version %s, and CtxSan was built for " CTX_LLVM_VERSION, version);
    advise("build CtxSan again, in a new build folder");
  } else {
    say(doctor, OK, "compiler", "clang %s in " CTX_LLVM_BINDIR, version);
  }
  free(version);
}

static void check_files(struct doctor *doctor, const char *topic, const char *const *files) {
  bool whole = true;
  for (const char *const *file = files; *file; file++) {
    char *path = ctx_string_format("%s/%s", ctx_prefix(), *file);
    if (access(path, R_OK) != 0) {
      say(doctor, PROBLEM, topic, "%s: %s", path, strerror(errno));
      whole = false;
    }
    free(path);
  }
  if (whole)
    say(doctor, OK, topic, "%s/%s", ctx_prefix(), files[0]);
  else
    advise(REINSTALL);
}

static void check_symbolizer(struct doctor *doctor) {
  char *path = ctx_find_program(CTX_LLVM_BINDIR "/llvm-symbolizer");
  if (!path)
    path = ctx_find_program("llvm-symbolizer");
  if (path) {
    say(doctor, OK, "symbolizer", "%s", path);
  } else {
    say(doctor, WARNING, "symbolizer", "none, so uninstrumented frames will have no source lines");
    advise("install llvm-symbolizer (Debian: llvm-" CTX_LLVM_MAJOR ")");
  }
  free(path);
}

static void check_path(struct doctor *doctor) {
  char *ours = ctx_string_format("%s/" CTX_COMPILERS_DIR "/clang", ctx_prefix());
  char *found = ctx_find_program("clang");
  if (found && ctx_same_file(found, ours)) {
    say(doctor, OK, "PATH", "clang knows -fsanitize=ctx");
  } else {
    say(doctor, WARNING, "PATH", "clang is %s, not this installation's", found ? found : "absent");
    char *remedy = ctx_string_format("eval \"$('%s/bin/ctxsan' env)\"", ctx_prefix());
    advise(remedy);
    free(remedy);
  }
  free(found);
  free(ours);
}

/* Runs one step of the trial. Its output must contain `expected`. */
static bool try_step(struct doctor *doctor, const char *topic, char *const *command,
                     const char *expected, const char *failure, const char *remedy) {
  int status;
  char *output = ctx_run_captured(command, &status);
  bool passed = status == 0 && strstr(output, expected);
  if (!passed) {
    say(doctor, PROBLEM, topic, "%s (status %d)", failure, status);
    say_under("  output:", output);
    advise(remedy);
  }
  free(output);
  return passed;
}

static bool write_trial(const char *path) {
  FILE *file = fopen(path, "w");
  if (!file)
    return false;
  fputs("volatile long cell;\n"
        "void store_twice(void) { cell = 1; cell = 2; }\n"
        "int main(void) { store_twice(); }\n",
        file);
  return fclose(file) == 0;
}

/* The runtime judges the options, so that they have one parser. The later ones, ours, keep the
 * trial's output away from the user's paths. */
static void check_options(struct doctor *doctor, char *program, const char *quiet) {
  const char *options = getenv("CTXSAN_OPTIONS");
  if (!options || !*options) {
    say(doctor, OK, "options", "CTXSAN_OPTIONS is not set");
    return;
  }
  char *setting = ctx_string_format("CTXSAN_OPTIONS=%s:%s", options, quiet);
  if (try_step(doctor, "options", (char *[]){"/usr/bin/env", setting, program, NULL}, "",
               "a default build refuses CTXSAN_OPTIONS", "correct or unset CTXSAN_OPTIONS"))
    say(doctor, OK, "options", "CTXSAN_OPTIONS is valid");
  free(setting);
}

static void try_program_in(struct doctor *doctor, const char *folder) {
  enum { COMPILER, TOOL, SOURCE, PROGRAM, PROFILE, QUIET, SETTING };
  struct ctx_words words = {0};
  ctx_words_addf(&words, "%s/" CTX_COMPILERS_DIR "/clang", ctx_prefix());
  ctx_words_addf(&words, "%s/bin/ctxsan", ctx_prefix());
  ctx_words_addf(&words, "%s/trial.c", folder);
  ctx_words_addf(&words, "%s/trial", folder);
  ctx_words_addf(&words, "%s/trial.prof", folder);
  ctx_words_addf(&words, "top=0:log_path=stderr:output=\"%s\"", words.items[PROFILE]);
  ctx_words_addf(&words, "CTXSAN_OPTIONS=%s", words.items[QUIET]);
  char **word = words.items;

  char *build[] = {word[COMPILER], "-fsanitize=ctx", "-O1", word[SOURCE],
                   "-o",           word[PROGRAM],    NULL};
  char *run[] = {"/usr/bin/env", word[SETTING], word[PROGRAM], NULL};
  char *report[] = {word[TOOL], "report", "--format=json", "--all", word[PROFILE], NULL};
  if (!write_trial(word[SOURCE])) {
    say(doctor, PROBLEM, "trial", "%s: %s", word[SOURCE], strerror(errno));
    advise("set TMPDIR to a folder with free space");
  } else if (try_step(doctor, "trial", build, "", "a small program does not build",
                      "if the stock clang builds programs, " REINSTALL) &&
             try_step(doctor, "trial", run, "", "a small program does not run",
                      "if programs may run from TMPDIR, " REINSTALL) &&
             try_step(doctor, "trial", report, "\"store_twice\"",
                      "a small program's dead store was not found", REINSTALL)) {
    say(doctor, OK, "trial", "built and ran a small program, and found its dead store");
    check_options(doctor, word[PROGRAM], word[QUIET]);
  }
  ctx_words_free(&words);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

static void try_program(struct doctor *doctor) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent)
    parent = P_tmpdir;
  char *folder = ctx_string_format("%s/ctxsan-doctor-XXXXXX", parent);
  if (mkdtemp(folder)) {
    try_program_in(doctor, folder);
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
  } else {
    say(doctor, PROBLEM, "trial", "cannot make a folder in %s: %s", parent, strerror(errno));
    advise("set TMPDIR to a folder that you can write to");
  }
  free(folder);
}

int ctx_command_doctor(struct ctx_arena *arena, char **argv) {
  (void)arena;
  if (argv[1])
    ctx_fail("unexpected '%s'; doctor takes no arguments", argv[1]);
  struct doctor doctor = {0};
  check_compiler(&doctor);
  check_files(&doctor, "driver",
              (const char *[]){CTX_COMPILERS_DIR "/clang", CTX_COMPILERS_DIR "/clang++", NULL});
  check_files(&doctor, "plugin", (const char *[]){CTX_PLUGIN, NULL});
  check_files(&doctor, "runtime",
              (const char *[]){CTX_RUNTIME_ARCHIVE, CTX_RUNTIME_EXPORTS, CTX_RUNTIME_STATIC,
                               CTX_RUNTIME_STATIC_FLAGS, CTX_RUNTIME_SHARED, NULL});
  check_files(&doctor, "headers", (const char *[]){"include/ctxsan/ctxsan.h", NULL});
  check_symbolizer(&doctor);
  check_path(&doctor);
  if (!doctor.problems)
    try_program(&doctor);
  return doctor.problems ? CTX_EXIT_GATE_FAILED : CTX_EXIT_DONE;
}
