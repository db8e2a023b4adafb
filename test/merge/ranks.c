// A merge keeps the least, the most and the mean across ranks. A rank that lacks a row has 0.
// RUN: %clang_ctx -O1 %s -o app
// RUN: for rank in 0 1 2 3; do env PMI_RANK=$rank CTXSAN_OPTIONS=output=app.%%r.prof:top=0 ./app; done
// RUN: ctxsan merge -o job app.{0,1,2,3}.prof 2>&1 | count 0
#include <stdlib.h>

volatile long cell, other;

__attribute__((noinline)) void common(int stores) {
  for (int i = 0; i < stores; i++)
    cell = i;
}

__attribute__((noinline)) void rare(void) {
  other = 1;
  other = 2;
}

int main(void) {
  const char *text = getenv("PMI_RANK");
  int rank = text ? *text - '0' : 0;
  common(rank + 2); // It wastes 8, 16, 24 and 32 bytes.
  if (rank == 1)
    rare();
}

// RUN: %list_spreads dead-store wasted job | %check --check-prefixes=ALL,SELF
// RUN: %list_spreads dead-store wasted --by=line job | %check --check-prefixes=ALL,SELF
// RUN: %list_spreads dead-store wasted --by=function --inclusive app.?.prof \
// RUN:   | %check --check-prefixes=ALL,INCLUSIVE
// ALL:            total 88 min=8 max=32 mean=22 max_rank=3
// INCLUSIVE-NEXT: main 88 min=8 max=32 mean=22 max_rank=3
// ALL-NEXT:       common 80 min=8 max=32 mean=20 max_rank=3
// SELF-NEXT:      rare 8 min=0 max=8 mean=2 max_rank=1

// RUN: ctxsan report --analysis=dead-store --by=function job | FileCheck %s --check-prefix=TEXT
// TEXT:      4 processes
// TEXT:      dead-store wasted: min 8 bytes, mean 22 bytes, max 32 bytes in rank 3 (1.45 times the mean)
// TEXT:      wasted share min mean max bytes
// TEXT-NEXT: 80 91% 8 20 32 112 common
// TEXT-NEXT: 8 9.1% 0 2 8 16 rare

// What is not the whole of several processes has no spread.
// RUN: echo 'dead-store:rare' >rules
// RUN: %list_spreads dead-store wasted --suppressions=rules job | %check --check-prefix=PART
// PART:      total 80
// PART-NEXT: common 80 min=8 max=32 mean=20 max_rank=3
// RUN: ctxsan merge -o one app.1.prof && ctxsan report --format=json one | not grep spread
