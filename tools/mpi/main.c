/* main.c: `ctxsan merge --mpi`, a reduction over a binomial tree.
 *
 * Each rank sums a run of neighbouring inputs, and takes in the sums of the ranks just after it.
 * The inputs thus keep their order, and the result is that of the serial merge. An error travels in
 * place of a sum, so that rank 0 alone reports it and no rank is left waiting. */
#include "common/profile/file.h"
#include "lib/command/cli.h"
#include "lib/command/commands.h"
#include "lib/command/destination.h"
#include "lib/command/merge_request.h"

#include <errno.h>
#include <mpi.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TAG = 0, LARGEST_PIECE = 1 << 30 };

struct reducer {
  struct ctx_arena *arena;
  struct ctx_merge_request request;
  struct ctx_sum *sum;
  const char *error;
  int rank, ranks; /* Only the ranks that have an input. */
};

struct block {
  char *bytes; /* A NUL follows those that were received. */
  uint64_t size;
};

static int piece_at(struct block block, uint64_t at) {
  return block.size - at < LARGEST_PIECE ? (int)(block.size - at) : LARGEST_PIECE;
}

static void send_block(int to, struct block block) {
  MPI_Send(&block.size, 1, MPI_UINT64_T, to, TAG, MPI_COMM_WORLD);
  for (uint64_t at = 0; at < block.size; at += LARGEST_PIECE)
    MPI_Send(block.bytes + at, piece_at(block, at), MPI_BYTE, to, TAG, MPI_COMM_WORLD);
}

static struct block receive_block(struct ctx_arena *arena, int from) {
  struct block block = {0};
  MPI_Recv(&block.size, 1, MPI_UINT64_T, from, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  block.bytes = CTX_NEW(arena, char, block.size + 1);
  for (uint64_t at = 0; at < block.size; at += LARGEST_PIECE)
    MPI_Recv(block.bytes + at, piece_at(block, at), MPI_BYTE, from, TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  return block;
}

static size_t first_input(const struct reducer *r, int rank) {
  return r->request.path_count * (size_t)rank / (size_t)r->ranks;
}

/* The encoder writes only to a descriptor. Returns 0 or an error number. */
static int encode(struct reducer *r, struct block *block) {
  int fd = memfd_create("ctxsan", MFD_CLOEXEC);
  if (fd < 0)
    return errno;
  int error = ctx_profile_encode(r->arena, ctx_sum_finish(r->sum), fd);
  if (error)
    return error;
  block->size = (uint64_t)lseek(fd, 0, SEEK_CUR);
  block->bytes = mmap(NULL, block->size, PROT_READ, MAP_PRIVATE, fd, 0);
  return block->bytes == MAP_FAILED ? errno : 0;
}

static void give(struct reducer *r, int to) {
  struct block profile = {0};
  int error = r->error ? 0 : encode(r, &profile);
  if (error)
    r->error =
        ctx_arena_format(r->arena, "rank %d cannot hold its sum: %s", r->rank, strerror(error));
  send_block(to, (struct block){(char *)r->error, r->error ? strlen(r->error) : 0});
  if (r->error)
    return;
  const struct ctx_agreement *agreement = &r->sum->agreement;
  send_block(to, (struct block){(char *)agreement->periods,
                                agreement->period_count * sizeof *agreement->periods});
  send_block(to, profile);
}

static void take(struct reducer *r, int from) {
  struct block error = receive_block(r->arena, from);
  if (error.size) {
    r->error = r->error ? r->error : error.bytes;
    return;
  }
  struct block periods = receive_block(r->arena, from), profile = receive_block(r->arena, from);
  const struct ctx_period *period = (const struct ctx_period *)periods.bytes;
  for (uint64_t i = 0; i < periods.size / sizeof *period && !r->error; i++)
    r->error = ctx_agreement_check_period(&r->sum->agreement, period[i]);
  if (!r->error)
    r->error = ctx_sum_add_bytes(r->sum, first_input(r, from), profile.bytes, profile.size);
  ctx_arena_release(r->arena, profile.bytes, profile.size + 1, 1);
}

static void reduce(struct reducer *r) {
  r->sum = ctx_sum_new(r->arena, r->request.paths, r->request.doubts);
  r->error = ctx_sum_add_files(r->sum, first_input(r, r->rank), first_input(r, r->rank + 1));
  for (int step = 1; step < r->ranks; step *= 2) {
    if (r->rank & step) {
      give(r, r->rank - step);
      return;
    }
    if (r->rank + step < r->ranks)
      take(r, r->rank + step);
  }
}

/* Ranks that see different files, as on disks of their own, would leave some out unnoticed. */
static bool all_have_same_inputs(const struct ctx_merge_request *request) {
  uint64_t hash = 0, common;
  for (size_t i = 0; i < request->path_count; i++)
    hash = ctx_hash(hash, ctx_hash_bytes(request->paths[i], strlen(request->paths[i])));
  common = hash;
  MPI_Bcast(&common, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
  int is_same = common == hash, are_same;
  MPI_Allreduce(&is_same, &are_same, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  return are_same;
}

static void merge(struct ctx_arena *arena, char **argv) {
  struct reducer r = {.arena = arena, .request = ctx_merge_parse(arena, argv)};
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &r.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &r.ranks);
  if ((size_t)r.ranks > r.request.path_count)
    r.ranks = (int)r.request.path_count;
  if (!all_have_same_inputs(&r.request))
    r.error = "the ranks have different lists of profiles; keep those on a disk that all share";
  else if (r.rank < r.ranks)
    reduce(&r);
  MPI_Finalize();
  if (r.rank)
    return;
  if (r.error)
    ctx_fail("%s", r.error);
  int fd = ctx_destination_open(r.request.output, true);
  ctx_destination_close(ctx_profile_encode(arena, ctx_sum_finish(r.sum), fd));
}

int main(int argc, char **argv) {
  (void)argc;
  static struct ctx_arena arena;
  if (_setjmp(arena.exhausted))
    ctx_fail("not enough memory for this merge");
  merge(&arena, argv);
  return CTX_EXIT_DONE;
}
