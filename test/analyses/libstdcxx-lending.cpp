// Streams, threads, clocks and casts lend nothing of the structure that holds their operands.
// RUN: for level in 0 2; do %clangxx_ctx -O$level %s -o %t && %run %t && %expect --labelled || exit; done
#include "Inputs/access.h"
#include <chrono>
#include <condition_variable>
#include <sstream>
#include <sys/ioctl.h>
#include <thread>

// The first store is dead unless the statement, or any library, may read the byte.
#define AROUND(byte, ...) (STORE(char, byte, 'a'), FENCED((void)(__VA_ARGS__)), ioctl(-1, 0), STORE(char, byte, 'b'), LOAD(char, byte))

struct Base {
  virtual ~Base() = default;
};

struct Pool : Base {
  char *data = new char;
  std::string name = "name";
  char text[8] = "text";
  long number = 0;
  std::mutex mutex;
  std::condition_variable changed;
  std::thread worker;
  bool is_done = false;
};

NOINLINE static void work(Pool *pool) {
  std::unique_lock<std::mutex> lock(pool->mutex);
  pool->worker = std::thread([pool] {
    std::lock_guard<std::mutex> guard(pool->mutex);
    pool->is_done = true;
    pool->changed.notify_all();
  });
  while (!pool->is_done)
    pool->changed.wait(lock);
  lock.unlock();
  pool->worker.join();
}

int main() {
  Pool *pool = new Pool;
  char *data = OPAQUE(pool->data), *name = &pool->name[0], *text = pool->text, own, *lent = &own;
  Base *volatile base = pool;
  LOAD(char, name), LOAD(char, text);
  std::stringstream &stream = *new std::stringstream;
  AROUND(name, stream << pool->name);
  AROUND(text, stream << pool->text);
  AROUND(text, stream.write(pool->text, 1));

  AROUND(data, stream << pool->name << pool->text << " 1 a\nb"); // @written
  AROUND(data, std::getline(stream >> pool->name >> pool->number, pool->name).read(text, 1)); // @read
  AROUND(data, pool = dynamic_cast<Pool *>(base)); // @cast
  work(pool);
  AROUND(data, 0); // @threads
  // dead-store: wasted=1 main@written | main@written
  // dead-store: wasted=1 main@read | main@read
  // dead-store: wasted=1 main@cast | main@cast
  // dead-store: wasted=1 main@threads | main@threads

  ioctl(-1, 0, lent);
  STORE(char, lent, 1), std::chrono::steady_clock::now(), STORE(char, lent, 2); // @clock
  // dead-store: wasted=1 main@clock | main@clock
}
