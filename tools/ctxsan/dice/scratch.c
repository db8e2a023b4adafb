#include "ctxsan/dice/scratch.h"

#include "lib/command/cli.h"
#include "lib/process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  return remove(path);
}

static void remove_folder(void) { nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS); }

const char *ctx_scratch_path(struct ctx_arena *arena, const char *name) {
  if (!*folder) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    ctx_format(folder, sizeof folder, "%s/ctxsan-dice.XXXXXX", parent);
    if (!mkdtemp(folder))
      ctx_fail("%s: %s; set TMPDIR to a folder that can be written", parent, strerror(errno));
    atexit(remove_folder);
  }
  return ctx_arena_format(arena, "%s/%s", folder, name);
}

const char *ctx_scratch_file(struct ctx_arena *arena, const char *name, const void *bytes,
                             size_t size) {
  const char *path = ctx_scratch_path(arena, name);
  FILE *file = fopen(path, "we");
  bool is_written = file && fwrite(bytes, 1, size, file) == size;
  if ((file && fclose(file)) || !is_written)
    ctx_fail("%s: %s", path, strerror(errno));
  return path;
}

char *ctx_scratch_run(struct ctx_arena *arena, const char *const *command, int *status) {
  char *output = ctx_run_captured((char *const *)command, status);
  char *kept = ctx_arena_string(arena, output, strlen(output));
  free(output);
  return kept;
}

const char *ctx_map_input(const char *path, struct ctx_input *input) {
  int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return strerror(errno);
  struct stat status;
  void *bytes = fstat(fd, &status) || !S_ISREG(status.st_mode)
                    ? MAP_FAILED
                    : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
  close(fd);
  if (bytes == MAP_FAILED)
    return "It is empty, or not a regular file";
  *input = (struct ctx_input){bytes, (size_t)status.st_size, (size_t)status.st_size};
  return NULL;
}

void ctx_unmap_input(struct ctx_input input) { munmap(input.bytes, input.size); }
