/* Finds wide stores of zero. It has an option, advice, and its callback inlined into the hooks. */
#include <ctxsan/advice.h>
#include <ctxsan/inline.h>

enum { STORES, WASTED };
static const struct ctxsan_metric metrics[] = {
    [STORES] = {"stores", "stores", "All stores of up to 8 bytes.", .is_base = true},
    [WASTED] = {"wasted", "stores", .help = "Wide stores of zero."},
    {0}};

static const struct ctxsan_client_option options[] = {
    {"zeros_width", CTXSAN_OPTION_COUNT, "4", "The narrowest store that counts, in bytes.", 1, 8},
    {0}};

static uint64_t width;

static void on_options(void) { width = ctxsan_count_option("zeros_width"); }

static void on_store(struct ctxsan_self *self, const struct ctxsan_access *store) {
  if (store->size > 8 || store->flags & CTXSAN_ACCESS_FILL)
    return;
  uint64_t *row = ctxsan_row(self, store->context);
  row[STORES]++;
  row[WASTED] += store->size >= width && !ctxsan_bits(store->value, store->size);
}

/* calloc makes these stores for nothing, so a fix saves all their time. */
static double gain(const struct ctxsan_evidence *e) { return e->time; }

static const char *advise(const struct ctxsan_evidence *e) {
  if (e->site.is_all_wasted)
    return ctxsan_say(e, "%s only ever stores zero. Use calloc, and drop the store.",
                      ctxsan_user_line(e, e->blamed));
  return ctxsan_with_needed_part(e, "Use calloc, and skip the zeros.", "stores something else");
}

static const struct ctxsan_advisor advisor = {
    .words = {{.adjective = "zero stores", .later_label = "stores zero"}},
    .gain = gain,
    .advise = advise};

CTXSAN_INLINE_HOOKS(hooks, NULL, on_store);

static struct ctxsan_client zeros = {.abi = CTXSAN_CLIENT_ABI,
                                     .name = "zeros",
                                     .help = "Wide stores of zero.",
                                     .metrics = metrics,
                                     .options = options,
                                     .on_options = on_options,
                                     .on_store = on_store,
                                     .advisor = &advisor,
                                     .hooks = &hooks};
CTXSAN_REGISTER(zeros);
