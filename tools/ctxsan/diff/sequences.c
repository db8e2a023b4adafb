/* sequences.c: Needleman and Wunsch's method, with no cost for a gap. */
#include "ctxsan/diff/sequences.h"

/* Longer lists are halved, which can lose pairs only around the cut. */
enum { MOST_CELLS = 1 << 24 };

enum step { PAIR, SKIP_FIRST, SKIP_SECOND };

static void fill_steps(const struct ctx_sequences *s, struct ctx_span a, struct ctx_span b,
                       uint8_t *step) {
  uint32_t width = b.end - b.begin;
  int *best = CTX_NEW(s->arena, int, width + 1); /* For the prefixes of `b`. */
  for (uint32_t i = a.begin; i < a.end; i++) {
    int diagonal = 0;
    for (uint32_t j = 0; j < width; j++, step++) {
      int score = s->score(s->context, i, b.begin + j), above = best[j + 1];
      *step = above >= best[j] ? SKIP_FIRST : SKIP_SECOND;
      best[j + 1] = above >= best[j] ? above : best[j];
      if (score > 0 && diagonal + score > best[j + 1]) {
        *step = PAIR;
        best[j + 1] = diagonal + score;
      }
      diagonal = above;
    }
  }
  ctx_arena_release(s->arena, best, width + 1, sizeof *best);
}

void ctx_pair_sequences(const struct ctx_sequences *s, struct ctx_span a, struct ctx_span b) {
  size_t height = a.end - a.begin, width = b.end - b.begin, cells = height * width;
  if (cells > MOST_CELLS) {
    uint32_t i = a.begin + (uint32_t)(height / 2), j = b.begin + (uint32_t)(width / 2);
    ctx_pair_sequences(s, (struct ctx_span){a.begin, i}, (struct ctx_span){b.begin, j});
    ctx_pair_sequences(s, (struct ctx_span){i, a.end}, (struct ctx_span){j, b.end});
    return;
  }
  uint8_t *steps = CTX_NEW(s->arena, uint8_t, cells);
  fill_steps(s, a, b, steps);
  for (uint32_t i = a.end, j = b.end; i > a.begin && j > b.begin;) {
    enum step step = steps[(i - 1 - a.begin) * width + (j - 1 - b.begin)];
    i -= step != SKIP_SECOND;
    j -= step != SKIP_FIRST;
    if (step == PAIR)
      s->pair(s->context, i, j);
  }
  ctx_arena_release(s->arena, steps, cells, sizeof *steps);
}
