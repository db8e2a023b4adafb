#include "ctxsan/dice/timing.h"

#include "common/support/syscall.h"

#include <linux/perf_event.h>
#include <math.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static int open_counter(void) {
  struct perf_event_attr cycles = {.type = PERF_TYPE_HARDWARE,
                                   .size = sizeof cycles,
                                   .config = PERF_COUNT_HW_CPU_CYCLES,
                                   .inherit = 1,
                                   .exclude_kernel = 1,
                                   .exclude_hv = 1};
  int fd = (int)ctx_syscall(SYS_perf_event_open, &cycles, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  uint64_t count = 0;
  /* Some virtual machines offer a counter that never counts. */
  if (fd >= 0 && (read(fd, &count, sizeof count) != sizeof count || !count)) {
    close(fd);
    return -1;
  }
  return fd;
}

static double now(int counter) {
  uint64_t count;
  if (counter >= 0)
    return read(counter, &count, sizeof count) == sizeof count ? (double)count : 0;
  struct timespec own;
  struct rusage children;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  return (double)(own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) * 1e9 +
         (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e3 +
         (double)own.tv_nsec;
}

/* Student's t, for a two-sided 99% interval. */
static double t_value(uint32_t freedom) {
  static const double first[] = {63.657, 9.925, 5.841, 4.604, 4.032, 3.707, 3.499, 3.355};
  return freedom <= sizeof first / sizeof *first ? first[freedom - 1] : 2.576 + 6.1 / freedom;
}

void ctx_timing_from(const double *logarithms, uint32_t count, struct ctx_timing *timing) {
  double mean = 0, squares = 0;
  for (uint32_t i = 0; i < count; i++)
    mean += logarithms[i] / count;
  for (uint32_t i = 0; i < count; i++)
    squares += (logarithms[i] - mean) * (logarithms[i] - mean);
  double margin = t_value(count - 1) * sqrt(squares / (count - 1) / count);
  timing->runs = count;
  timing->gain = 1 - exp(mean);
  timing->low = fmax(1 - exp(mean + margin), -1e6);
  timing->high = 1 - exp(mean - margin);
}

enum ctx_verdict ctx_timing_verdict(const struct ctx_timing *timing, double least) {
  return timing->low >= least   ? CTX_CONFIRMED
         : timing->high < least ? CTX_REJECTED
                                : CTX_INCONCLUSIVE;
}

bool ctx_time_contest(struct ctx_contest contest, uint32_t runs, struct ctx_timing *timing) {
  double logarithms[CTX_MOST_RUNS];
  int counter = open_counter();
  bool has_run = true;
  /* Round 0 only warms the machine. Who goes first alternates, so that a drift favours neither. */
  for (uint32_t round = 0; round <= runs && has_run; round++) {
    double spent[2] = {1, 1};
    for (unsigned turn = 0; turn < 2 && has_run; turn++) {
      unsigned version = (round + turn) % 2;
      has_run = !contest.prepare || contest.prepare(contest.data, version);
      double start = now(counter);
      has_run = has_run && contest.run(contest.data, version);
      spent[version] = fmax(now(counter) - start, 1);
    }
    logarithms[round ? round - 1 : 0] = log(spent[1] / spent[0]);
  }
  timing->clock = counter >= 0 ? "cycles" : "CPU time";
  if (counter >= 0)
    close(counter);
  if (has_run)
    ctx_timing_from(logarithms, runs, timing);
  return has_run;
}
