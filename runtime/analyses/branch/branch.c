/* branch.c: runs each thread's jumps through a predictor, and counts their edges.
 *
 * A conditional jump has one row, with a metric for each of its edges. An indirect one has a
 * row for each destination, which is the row's `earlier`. */
#include "common/model/predictor.h"
#include "ctxsan/client.h"

enum { BRANCHES, TAKEN, NOT_TAKEN, MISPREDICTED, INDIRECT, CYCLES };

static const struct ctxsan_metric metrics[] = {
    [BRANCHES] = {"branches", "branches", "Conditional and indirect jumps.", .is_base = true},
    [TAKEN] = {"taken", "branches", .help = "Those whose condition held, and the indirect ones."},
    [NOT_TAKEN] = {"not_taken", "branches", .help = "The others."},
    [MISPREDICTED] = {"mispredicted", "branches", .help = "Those that the predictor got wrong."},
    [INDIRECT] = {"indirect", "branches",
                  .help = "Switches, computed gotos and calls through pointers."},
    [CYCLES] = {"cycles", "cycles", .help = "An estimate of the time lost to mispredictions."},
    {0}};

struct state {
  ctxsan_context call; /* An indirect one whose callee has not yet begun, or 0. */
  bool call_was_wrong;
  struct ctx_predictor predictor;
};

static uint64_t *count(struct ctxsan_self *self, ctxsan_context context, ctxsan_context destination,
                       bool is_taken, bool is_wrong) {
  uint64_t *row = ctxsan_row_at(self, (struct ctxsan_key){context, destination, 0, 0});
  row[BRANCHES]++;
  row[TAKEN] += is_taken;
  row[NOT_TAKEN] += !is_taken;
  row[MISPREDICTED] += is_wrong;
  row[CYCLES] += is_wrong * CTX_MISPREDICTION_CYCLES;
  return row;
}

static void on_call(struct ctxsan_self *self, ctxsan_context function) {
  struct state *state = self->state;
  if (state->call)
    count(self, state->call, function, true, state->call_was_wrong)[INDIRECT]++;
  state->call = 0;
}

static void forget_callee(struct ctxsan_self *self) { on_call(self, 0); }

static void on_fork(struct ctxsan_self *self) { ((struct state *)self->state)->call = 0; }

static void on_branch(struct ctxsan_self *self, const struct ctxsan_branch *branch) {
  struct state *state = self->state;
  if (__builtin_expect(state->call, 0))
    forget_callee(self);
  if (branch->kind == CTXSAN_BRANCH_CONDITIONAL) {
    count(self, branch->context, 0, branch->outcome,
          ctx_predict_conditional(&state->predictor, branch->id, branch->outcome));
    return;
  }
  bool is_wrong = ctx_predict_indirect(&state->predictor, branch->id, branch->outcome);
  if (branch->kind == CTXSAN_BRANCH_CALL) {
    state->call = branch->context;
    state->call_was_wrong = is_wrong;
  } else {
    count(self, branch->context, branch->destination, true, is_wrong)[INDIRECT]++;
  }
}

static struct ctxsan_client branch = {.abi = CTXSAN_CLIENT_ABI,
                                      .name = "branch",
                                      .help = "Jumps that a model of the predictor gets wrong.",
                                      .metrics = metrics,
                                      .state_size = sizeof(struct state),
                                      .on_thread_end = forget_callee,
                                      .on_resume = forget_callee,
                                      .on_fork = on_fork,
                                      .on_call = on_call,
                                      .on_branch = on_branch};
CTXSAN_REGISTER(branch);
