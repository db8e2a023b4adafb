#include "common/model/predictor.h"

enum { SURE = 3, TARGET_BITS = 3 };

static const uint64_t history_masks[CTX_PREDICTOR_TABLES] = {0, 0x3F, 0x3FFF, 0x3FFFFFFF,
                                                             UINT64_MAX};

static uint64_t mix(uint64_t value) {
  value *= 0x9E3779B97F4A7C15u;
  return (value ^ value >> 32) * 0xD6E8FEB86659FD93u;
}

static void train(struct ctx_guess *guess, uint32_t outcome) {
  if (guess->outcome == outcome)
    guess->confidence += guess->confidence < SURE;
  else if (guess->confidence)
    guess->confidence--;
  else
    guess->outcome = outcome;
}

static inline bool predict(struct ctx_predictor *predictor, uint64_t branch, uint32_t outcome) {
  struct ctx_guess *guesses[CTX_PREDICTOR_TABLES];
  uint16_t tags[CTX_PREDICTOR_TABLES];
  unsigned matches = 1; /* The table with no history has no tags. */
  branch = mix(branch);
  for (unsigned i = 0; i < CTX_PREDICTOR_TABLES; i++) {
    uint64_t hash = mix(branch ^ (predictor->history & history_masks[i]));
    guesses[i] = &predictor->tables[i][hash >> (64 - CTX_PREDICTOR_BITS)];
    tags[i] = hash >> 32 | 1;
    matches |= (guesses[i]->tag == tags[i]) << i;
  }
  unsigned longest = 31 - __builtin_clz(matches);
  struct ctx_guess *best = guesses[longest];
  struct ctx_guess *second = guesses[31 - __builtin_clz((matches ^ 1 << longest) | 1)];
  /* An entry that has not yet been right may only remember noise. */
  bool is_wrong = (best->confidence ? best : second)->outcome != outcome;
  bool is_best_right = best->outcome == outcome;
  if (best->outcome != second->outcome)
    best->is_useful = is_best_right;
  if (!best->confidence && second != best)
    train(second, outcome);
  train(best, outcome);
  if (!is_wrong || is_best_right)
    return is_wrong;
  for (unsigned i = longest + 1; i < CTX_PREDICTOR_TABLES; i++) {
    if (!guesses[i]->is_useful) {
      *guesses[i] = (struct ctx_guess){.outcome = outcome, .tag = tags[i]};
      break;
    }
    guesses[i]->is_useful = false;
  }
  return true;
}

bool ctx_predict_conditional(struct ctx_predictor *predictor, uint64_t branch, bool is_taken) {
  bool is_wrong = predict(predictor, branch, is_taken);
  predictor->history = predictor->history << 1 | is_taken;
  return is_wrong;
}

bool ctx_predict_indirect(struct ctx_predictor *predictor, uint64_t branch, uint64_t target) {
  uint32_t outcome = mix(target + 1) >> 32;
  bool is_wrong = predict(predictor, branch, outcome);
  /* All its bits go in, so that the longer histories tell any two targets apart. */
  predictor->history = predictor->history << TARGET_BITS ^ outcome;
  return is_wrong;
}
