/* spatial_value.c: how many different values an array holds, where the program asks. */
#include "ctxsan/client.h"

enum { ELEMENTS, DISTINCT };

static const struct ctxsan_metric metrics[] = {
    [ELEMENTS] = {"elements", "elements", .help = "Elements checked."},
    [DISTINCT] = {"distinct", "values", .help = "Different values among them, at each check."},
    {0}};

static const uint64_t sign = UINT64_C(1) << 63;

union bits {
  uint64_t integer;
  double real;
  float single;
};

/* A number that sorts as the element does. Both zeros get one key, and so does every NaN. */
static uint64_t key_of(const struct ctxsan_array *array, uint64_t index) {
  union bits bits = {
      ctxsan_bits((const char *)array->address + index * array->stride, array->size)};
  unsigned spare = (64 - 8 * array->size) % 64;
  if (array->lane == CTXSAN_LANE_INTEGER)
    return array->is_signed ? (uint64_t)((int64_t)(bits.integer << spare) >> spare) ^ sign
                            : bits.integer;
  bits.real = (array->lane == CTXSAN_LANE_FLOAT ? bits.single : bits.real) + 0.0;
  return __builtin_isnan(bits.real) ? UINT64_MAX
         : bits.integer & sign      ? ~bits.integer
                                    : bits.integer ^ sign;
}

static double value_of(const struct ctxsan_array *array, uint64_t key) {
  if (array->lane == CTXSAN_LANE_INTEGER)
    return array->is_signed ? (double)(int64_t)(key ^ sign) : (double)key;
  return (union bits){key & sign ? key ^ sign : ~key}.real;
}

/* A radix sort, which returns whichever of the two arrays ends up sorted. */
static uint64_t *sort(uint64_t *keys, uint64_t *spare, uint64_t count, uint64_t starts[256]) {
  for (unsigned shift = 0; shift < 64; shift += 8) {
    __builtin_memset(starts, 0, 256 * sizeof *starts);
    for (uint64_t i = 0; i < count; i++)
      starts[keys[i] >> shift & 255]++;
    if (starts[keys[0] >> shift & 255] == count)
      continue;
    for (uint64_t digit = 256, end = count; digit-- > 0;)
      end = starts[digit] = end - starts[digit];
    for (uint64_t i = 0; i < count; i++)
      spare[starts[keys[i] >> shift & 255]++] = keys[i];
    uint64_t *sorted = spare;
    spare = keys;
    keys = sorted;
  }
  return keys;
}

static bool is_same(const struct ctxsan_array *array, uint64_t low, uint64_t high) {
  double a = value_of(array, low), b = value_of(array, high);
  double larger = __builtin_fabs(a) > __builtin_fabs(b) ? __builtin_fabs(a) : __builtin_fabs(b);
  return low == high || b - a < array->tolerance * larger;
}

/* A value is new unless it is near the least of its group, so a slow ramp is not all one. */
static void on_array(struct ctxsan_self *self, const struct ctxsan_array *array) {
  size_t size = array->count < SIZE_MAX / 32 ? 2 * array->count * sizeof(uint64_t) : 0;
  uint64_t *space = size ? ctxsan_map(size) : NULL;
  if (!space) {
    ctxsan_lose("spatial-value",
                "Arrays were not checked, for lack of memory. Check a part of each.", 1);
    return;
  }
  for (uint64_t i = 0; i < array->count; i++)
    space[i] = key_of(array, i);
  const uint64_t *keys = sort(space, space + array->count, array->count, self->state);
  uint64_t distinct = 1;
  for (uint64_t i = 1, least = keys[0]; i < array->count; i++)
    if (!is_same(array, least, keys[i])) {
      least = keys[i];
      distinct++;
    }
  ctxsan_unmap(space, size);
  uint64_t *row = ctxsan_row(self, array->context);
  row[ELEMENTS] += array->count;
  row[DISTINCT] += distinct;
}

static struct ctxsan_client spatial_value = {.abi = CTXSAN_CLIENT_ABI,
                                             .name = "spatial-value",
                                             .help = "Arrays that hold few different values.",
                                             .metrics = metrics,
                                             .state_size = 256 * sizeof(uint64_t),
                                             .on_array = on_array};
CTXSAN_REGISTER(spatial_value);
