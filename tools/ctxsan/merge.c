/* merge.c: `ctxsan merge` writes the sum of profiles. With --mpi it hands over to tools/mpi, so
 * that this program needs no MPI library. */
#include "common/profile/file.h"
#include "config.h"
#include "lib/command/cli.h"
#include "lib/command/commands.h"
#include "lib/command/destination.h"
#include "lib/command/merge_request.h"
#include "lib/process/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void hand_over(struct ctx_arena *arena, char **argv) {
  argv[0] = ctx_arena_format(arena, "%s/" CTX_MPI_MERGE, ctx_prefix());
  execv(argv[0], argv);
  if (errno == ENOENT)
    ctx_fail("this CtxSan was installed without MPI; add its package ctxsan-mpi, or install an MPI "
             "(Debian: libmpich-dev) and build again");
  ctx_fail("%s: %s", argv[0], strerror(errno));
}

int ctx_command_merge(struct ctx_arena *arena, char **argv) {
  struct ctx_merge_request request = ctx_merge_parse(arena, argv);
  if (request.mpi)
    hand_over(arena, argv);
  bool is_input = false;
  for (size_t i = 0; i < request.path_count; i++)
    is_input |= ctx_same_file(request.output, request.paths[i]);
  int fd = ctx_destination_open(request.output, true);
  struct ctx_sum *sum = ctx_sum_new(arena, request.paths, request.doubts);
  const char *error = ctx_sum_add_files(sum, 0, request.path_count);
  if (error)
    ctx_fail("%s", error);
  ctx_destination_close(ctx_profile_encode(arena, ctx_sum_finish(sum), fd));
  if (is_input) /* As when a pattern matches the last merge's result. */
    ctx_note("%s was also an input, so the others were added to what it held", request.output);
  return CTX_EXIT_DONE;
}
