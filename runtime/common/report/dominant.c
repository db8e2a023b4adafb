#include "common/report/dominant.h"

#include "common/profile/metric.h"
#include "common/support/map.h"
#include "common/support/out.h"
#include "ctxsan/client.h"

#include <string.h>

enum { FEWEST_VALUES = 8 }; /* Any value dominates a few. */

static bool is_real(struct ctx_profile_tally value) {
  return value.lane == CTXSAN_LANE_FLOAT || value.lane == CTXSAN_LANE_DOUBLE;
}

static uint64_t sign_of(struct ctx_profile_tally value) {
  return UINT64_C(1) << (8 * value.size - 1) % 64;
}

static bool is_zero(struct ctx_profile_tally value) {
  return !(value.bits & ~(is_real(value) ? sign_of(value) : 0));
}

static const struct ctx_profile_tally *first_at(const struct ctx_profile *p, uint64_t place) {
  uint32_t low = 0;
  for (uint32_t high = p->tally_count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (ctx_tally_place(&p->tallies[middle]) < place)
      low = middle + 1;
    else
      high = middle;
  }
  return p->tallies + low;
}

/* Takes one operand's tallies. Plus and minus zero are one value. */
static struct ctx_dominant commonest(const struct ctx_profile_tally *first,
                                     const struct ctx_profile_tally *end, uint64_t *total) {
  struct ctx_profile_tally best = {0}, zero = {0};
  for (const struct ctx_profile_tally *each = first; each < end; each++) {
    *total = ctx_add(*total, each->weight);
    if (each->size && is_zero(*each)) {
      uint64_t weight = ctx_add(zero.weight, each->weight);
      zero = *each;
      zero.bits = 0;
      zero.weight = weight;
    } else if (each->size && each->weight > best.weight) {
      best = *each;
    }
  }
  best = zero.weight >= best.weight ? zero : best;
  if (*total < (uint64_t)FEWEST_VALUES * CTXSAN_SAMPLES || best.weight <= *total / 2)
    return (struct ctx_dominant){0};
  return (struct ctx_dominant){ctx_share(best.weight, *total), best, is_zero(best), false, 0};
}

static double merit_of(const struct ctx_dominant *dominant) {
  return dominant->share > 0 ? dominant->share + 2 * dominant->is_zero + !!dominant->value.operand
                             : 0;
}

struct ctx_dominant ctx_dominant_at(const struct ctx_selection *s, uint32_t context) {
  const struct ctx_profile *p = s->profile;
  struct ctx_dominant best = {0};
  if (!p->tally_count)
    return best;
  uint64_t place = ctx_pair(s->analysis->name, context), totals[64] = {0}, most = 0;
  const struct ctx_profile_tally *next = first_at(p, place), *end = first_at(p, place + 1);
  while (next < end) {
    const struct ctx_profile_tally *first = next;
    while (next < end && next->operand == first->operand)
      next++;
    uint64_t *total = &totals[first->operand % 64];
    struct ctx_dominant found = commonest(first, next, total);
    best = merit_of(&found) > merit_of(&best) ? found : best;
    most = *total > most ? *total : most;
  }
  for (unsigned operand = 0; operand < 64; operand++)
    best.operands |= (uint64_t)(totals[operand] > most / 2) << operand;
  /* An argument that seldom repeats does not explain the call's waste. */
  if (!(best.operands >> best.value.operand % 64 & 1))
    best.share = 0;
  best.is_argument =
      p->contexts[context].flags & CTXSAN_CONTEXT_ARGUMENT || p->contexts[context].note;
  return best;
}

/* Six significant digits. */
static const char *real_text(struct ctx_arena *arena, double value) {
  if (value != value)
    return "nan";
  const char *sign = value < 0 ? "-" : "";
  value = __builtin_fabs(value);
  if (value > __DBL_MAX__)
    return ctx_arena_format(arena, "%sinf", sign);
  int exponent = 0;
  double scaled = value;
  for (; scaled >= 10; exponent++)
    scaled /= 10;
  for (; scaled > 0 && scaled < 1; exponent--)
    scaled *= 10;
  bool is_plain = exponent >= -3 && exponent <= 5;
  char digits[32];
  size_t end = ctx_format(digits, sizeof digits, "%.*f", is_plain ? 5 - exponent : 5,
                          is_plain ? value : scaled);
  while (memchr(digits, '.', end) && (digits[end - 1] == '0' || digits[end - 1] == '.'))
    digits[--end] = '\0';
  return is_plain ? ctx_arena_format(arena, "%s%s", sign, digits)
                  : ctx_arena_format(arena, "%s%se%d", sign, digits, exponent);
}

const char *ctx_value_text(struct ctx_arena *arena, struct ctx_profile_tally value) {
  if (!value.bits)
    return "0";
  if (value.lane == CTXSAN_LANE_DOUBLE)
    return real_text(arena, __builtin_bit_cast(double, value.bits));
  if (value.lane == CTXSAN_LANE_FLOAT)
    return real_text(arena, __builtin_bit_cast(float, (uint32_t)value.bits));
  int64_t number = (int64_t)((value.bits ^ sign_of(value)) - sign_of(value));
  if (value.lane == CTXSAN_LANE_INTEGER && number == (int32_t)number)
    return ctx_arena_format(arena, "%ld", number);
  return ctx_arena_format(arena, "0x%lx", value.bits);
}

const char *ctx_dominant_text(struct ctx_arena *arena, const struct ctx_dominant *dominant) {
  if (!(dominant->share > 0))
    return NULL;
  const char *value = dominant->is_zero ? "zero" : ctx_value_text(arena, dominant->value);
  unsigned percent = (unsigned)(dominant->share * 100 + 0.5);
  const char *text =
      ctx_arena_format(arena, "%u%% %s%s", percent, dominant->is_zero ? "" : "equal to ", value);
  if (!dominant->value.operand)
    return text;
  return ctx_arena_format(arena, "%s %u is %s", dominant->is_argument ? "argument" : "operand",
                          dominant->value.operand, text);
}
