// SQLite keeps a bound buffer, and reads it at each step.
// REQUIRES: sqlite
// RUN: %clang_ctx -O2 %s -lsqlite3 -o %t && %run %t && %expect
#include "../analyses/Inputs/access.h"
#include <sqlite3.h>

int main(void) {
  sqlite3 *database;
  sqlite3_stmt *query;
  long *bound = OPAQUE((long *)malloc(8)), *own = OPAQUE((long *)malloc(8));
  sqlite3_open(":memory:", &database);
  sqlite3_prepare_v2(database, "select hex(?)", -1, &query, NULL);
  sqlite3_bind_blob(query, 1, bound, sizeof *bound, SQLITE_STATIC);
  for (int i = 0; i < 5; i++) {
    STORE(long, own, i);   // @own
    STORE(long, bound, 0); // @cleared
    STORE(long, bound, i); // @bound
    if (sqlite3_step(query) != SQLITE_ROW || sqlite3_column_text(query, 0)[1] != '0' + i)
      return 1;
    sqlite3_reset(query);
  }
  // dead-store: wasted=32 main@own | main@own
  // dead-store: wasted=40 main@bound | main@cleared
}
