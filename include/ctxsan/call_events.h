/* call_events.h: what a client is told of input and output, and of calls that only compute a
 * result. <ctxsan/client.h> includes it. */
#ifndef CTXSAN_CALL_EVENTS_H
#define CTXSAN_CALL_EVENTS_H

#include "events.h"

enum ctxsan_io_kind {
  CTXSAN_IO_READ,
  CTXSAN_IO_WRITE,         /* By a stream, only if it is flushed or has no full buffer. */
  CTXSAN_IO_BUFFERED_READ, /* A stream may have to fill its buffer. The sizes are not known. */
  CTXSAN_IO_OPEN,
  CTXSAN_IO_CLOSE,
  CTXSAN_IO_SEEK,
  CTXSAN_IO_WAIT, /* For time, a thread, a process, a message or the disk. It has no descriptor. */
};

struct ctxsan_io {
  ctxsan_context context;
  int descriptor;
  enum ctxsan_io_kind kind;
  bool is_stream;        /* Through stdio or an iostream. */
  uint64_t asked, moved; /* Bytes. */
  int64_t offset;        /* Of a pread or a pwrite, or where an lseek leads; or -1. */
};

enum ctxsan_medium {
  CTXSAN_MEDIUM_FILE = 1, /* Also /dev/null and its like. */
  CTXSAN_MEDIUM_CHANNEL,  /* A pipe or a stream socket. */
  CTXSAN_MEDIUM_OTHER,    /* The bounds or the time of each transfer may matter. */
};

/* All zero unless it is a regular file. */
struct ctxsan_open_file {
  uint64_t identity, size;
  uint64_t version; /* It changes with the file. Only of one that is open just for reading. */
  bool appends;     /* It is open to add to what it holds. */
};

/* A costly call that had no new effect: of a library, or of the program's own. Those of libm have
 * an event of their own. */
struct ctxsan_pure_call {
  ctxsan_context context;
  bool reads_memory;
  bool is_unverified;    /* It is a library's with no model, which may have effects out of sight. */
  uint64_t function;     /* Tells callees apart. */
  uint64_t arguments;    /* A digest of them, if it is the program's and reads memory. */
  uint64_t inputs;       /* A digest of its arguments, and of all that it read. */
  uint64_t instructions; /* About how many it ran; 0 for a library's. */
};

#endif
