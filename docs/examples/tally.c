/* Each counting thread takes a lock that it does not need, and main reads a result before it has
 * joined the thread that stores it. */
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 2, WORDS = 1000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long longest;

struct tally {
  pthread_t thread;
  long letters;
};

static void add_word(struct tally *tally, long length) {
  pthread_mutex_lock(&lock);
  tally->letters += length;
  pthread_mutex_unlock(&lock);
}

static void *count(void *tally) {
  for (long i = 0; i < WORDS; i++)
    add_word(tally, 1 + i % 9);
  return NULL;
}

static void *measure(void *unused) {
  longest = 9;
  return unused;
}

int main(void) {
  struct tally tallies[THREADS] = {0};
  pthread_t measurer;
  for (int i = 0; i < THREADS; i++)
    pthread_create(&tallies[i].thread, NULL, count, &tallies[i]);
  for (int i = 0; i < THREADS; i++)
    pthread_join(tallies[i].thread, NULL);
  pthread_create(&measurer, NULL, measure, NULL);
  printf("%ld letters, at most %ld in a word\n", tallies[0].letters + tallies[1].letters, longest);
  return pthread_join(measurer, NULL);
}
