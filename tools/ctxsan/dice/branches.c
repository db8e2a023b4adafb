/* branches.c: jumps that follow no pattern that a predictor can learn. */
#include "common/support/sort.h"
#include "ctxsan/dice/inquiry.h"

enum { SELECT_CYCLES = 1, MOST_BRANCHES = 3 };

/* Below this share, the misses are those of any loop that ends. */
static const double least_ratio = 0.1;

static int by_value(const void *a, const void *b, void *context) {
  (void)context;
  return CTX_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* The outcomes of the inquiry's branch, as a remedy; and whether it is an indirect jump. */
static struct ctx_remedy outcomes_of(const struct ctx_inquiry *inquiry, bool sorted,
                                     bool *is_jump) {
  const struct ctx_window *window = inquiry->dicer->window;
  uint32_t *outcomes = CTX_NEW(inquiry->dicer->arena, uint32_t, window->events.count), count = 0;
  CTX_EACH_IN(e, window) {
    if (e->context == inquiry->context) {
      outcomes[count++] = (uint32_t)e->address;
      *is_jump |= e->kind == CTX_TRACE_JUMP;
    }
  }
  if (sorted)
    ctx_sort(outcomes, count, sizeof *outcomes, by_value, NULL);
  return (struct ctx_remedy){.kind = CTX_REMEDY_OUTCOMES, .outcomes = outcomes, .amount = count};
}

static struct ctx_attempt attempt_and_release(const struct ctx_inquiry *inquiry,
                                              const struct ctx_inquiry *source,
                                              struct ctx_remedy remedy) {
  struct ctx_attempt attempt = {.trial = inquiry->baseline};
  if (remedy.amount)
    attempt = ctx_attempt(inquiry, remedy);
  ctx_arena_release(source->dicer->arena, (void *)remedy.outcomes,
                    source->dicer->window->events.count, sizeof *remedy.outcomes);
  attempt.remedy.outcomes = NULL;
  return attempt;
}

static void test_branch(const struct ctx_inquiry *inquiry) {
  struct ctx_dicer *dicer = inquiry->dicer;
  const struct ctx_work *site = &dicer->survey.sites[inquiry->context];
  bool is_jump = false;
  struct ctx_attempt best =
      attempt_and_release(inquiry, inquiry, outcomes_of(inquiry, true, &is_jump));
  const char *change = "Sort or group the work, so that this jump goes to one place many times in "
                       "a row.";
  if (!is_jump) {
    struct ctx_attempt select =
        ctx_attempt(inquiry, (struct ctx_remedy){.kind = CTX_REMEDY_SELECT});
    select.saved -=
        ctx_ratio((double)site->branches * SELECT_CYCLES, ctx_misprediction_cycles(inquiry->work));
    best = select.saved > best.saved ? select : best;
    change = "If both arms are cheap, compute both and select the result without a branch. "
             "Otherwise sort or partition the data, so that like outcomes come together.";
  }
  const char *spliced = "";
  if (inquiry->fast && inquiry->fast->context) {
    struct ctx_attempt theirs =
        attempt_and_release(inquiry, inquiry->fast, outcomes_of(inquiry->fast, false, &is_jump));
    spliced = ctx_arena_format(dicer->arena, " With the fast run's outcomes they become %'lu.",
                               theirs.trial.misses);
  }
  struct ctx_hypothesis *hypothesis = ctx_judge(inquiry, CTX_CAUSE_BRANCH, &best);
  hypothesis->change = change;
  hypothesis->evidence =
      ctx_arena_format(dicer->arena, "It is mispredicted %s of the time. %s%s",
                       ctx_percent(dicer->arena, ctx_share(site->mispredicted, site->branches)),
                       hypothesis->evidence, spliced);
}

void ctx_test_branches(struct ctx_inquiry *inquiry) {
  const struct ctx_survey *survey = &inquiry->dicer->survey;
  uint32_t count = 0, worst = inquiry->context;
  for (uint32_t i = 0; i < inquiry->dicer->view.profile->context_count; i++) {
    const struct ctx_work *site = &survey->sites[i];
    bool stands_out = i == worst || (count < MOST_BRANCHES &&
                                     2 * site->mispredicted > survey->sites[worst].mispredicted);
    if (survey->region_of[i] != inquiry->region || !stands_out ||
        ctx_share(site->mispredicted, site->branches) < least_ratio)
      continue;
    inquiry->context = i;
    test_branch(inquiry);
    count++;
  }
}
