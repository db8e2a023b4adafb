// measure FILE COMMAND...: writes the command's CPU seconds, elapsed seconds and peak bytes to FILE.
// A child's peak starts at its parent's, so Python cannot measure a program smaller than itself.
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int fail(const char *what) {
  perror(what);
  return 127;
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fputs("usage: measure FILE COMMAND...\n", stderr);
    return 2;
  }
  double start = now();
  pid_t child = fork();
  if (child == 0) {
    execvp(argv[2], argv + 2);
    _exit(fail(argv[2]));
  }
  int status;
  struct rusage usage;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0)
    return fail(argv[2]);
  double elapsed = now() - start;

  FILE *file = fopen(argv[1], "w");
  if (!file)
    return fail(argv[1]);
  fprintf(file, "%f %f %ld\n", seconds(usage.ru_utime) + seconds(usage.ru_stime), elapsed,
          usage.ru_maxrss * 1024);
  if (fclose(file))
    return fail(argv[1]);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
