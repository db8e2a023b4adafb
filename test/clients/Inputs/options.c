/* Has an option of each kind, and prints them. -DNAME and -DINITIAL change the count's. */
#include <ctxsan/client.h>
#include <stdio.h>

#ifndef NAME
#define NAME "depth"
#endif
#ifndef INITIAL
#define INITIAL "3"
#endif

static const struct ctxsan_client_option options[] = {
    {NAME, CTXSAN_OPTION_COUNT, INITIAL, "How deep to look.", 1, 9},
    {"loud", CTXSAN_OPTION_FLAG, "0", "Whether to shout."},
    {"slack", CTXSAN_OPTION_FRACTION, "0.5", "What to overlook."},
    {"title", CTXSAN_OPTION_TEXT, "none", "A title."},
    {"words", CTXSAN_OPTION_LIST, "", "Some words."},
    {0}};

static void on_options(void) {
  if (ctxsan_flag("loud") && ctxsan_count_option("depth") == 1)
    ctxsan_refuse("loud needs a greater depth");
}

static void on_exit_(void) {
  dprintf(1, "depth=%d loud=%d slack=%g title=%s words=%s.\n", (int)ctxsan_count_option("depth"),
          ctxsan_flag("loud"), ctxsan_fraction_option("slack"), ctxsan_option("title"), ctxsan_option("words"));
}

static const struct ctxsan_metric metrics[] = {{.name = "nothing"}, {0}};
static struct ctxsan_client optional = {.abi = CTXSAN_CLIENT_ABI, .name = "optional", .metrics = metrics, .options = options, .on_options = on_options, .on_exit = on_exit_};
CTXSAN_REGISTER(optional);
