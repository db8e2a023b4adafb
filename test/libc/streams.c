// stdio's transfers are exact, and a flush reads what inline putc_unlocked put in the buffer.
// DEFINE: %{check} = %s -o %t && %run %t && %python %S/Inputs/cases.py %t.prof
// RUN: %clang_ctx -O0 -fno-builtin %{check}
// RUN: %clang_ctx -O2 %{check}
// RUN: %clang_ctx -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 %{check}
#include "Inputs/cases.h"

// Stores into the buffer from this program, as glibc's inline putc_unlocked does.
#define QUEUE(stream) (fputs("abc", stream), __putc_unlocked_body('d', stream))

int main(void) {
  FILE *file = tmpfile();
  CASE(7, 0, SET(a, "line1\n"), fputs(a, file) >= 0);
  CASE(12, 0, SET(a, "line2\nline3\n"), fwrite(a, 4, opaque(3), file) == 3);
  rewind(file);
  CASE(0, 7, NOTHING, fgets(a, (int)opaque(100), file));
  char *line = a;
  size_t capacity = 100;
  CASE(0, 7, NOTHING, getline(&line, &capacity, file) == 6);
  CASE(0, 6, NOTHING, fread(a, 2, opaque(50), file) == 3);
  CASE(0, 0, NOTHING, !fgets(a, (int)opaque(100), file));

  FILE *sink = fopen("/dev/null", "w");
  setvbuf(sink, a, _IOFBF, 256);
  fputc('x', sink), fflush(sink);
  CASE(0, 0, QUEUE(sink), fputc('e', sink) == 'e');
  CASE(5, 0, NOTHING, !fflush(sink));
  CASE(4, 0, QUEUE(sink), !fflush(NULL));
  CASE(4, 0, QUEUE(sink), fprintf(sink, "%300d", 1) == 300);
  fflush(sink);
  CASE(4 + 300, 0, QUEUE(sink), fwrite(b, 1, opaque(300), sink) == 300);
  CASE(256, 0, NOTHING, !fclose(sink));

  // Waiting for input flushes a prompt.
  FILE *source = fopen("/dev/null", "r");
  setvbuf(source, NULL, _IONBF, 0);
  setvbuf(stdout, a, _IOLBF, 256);
  CASE(4, 0, QUEUE(stdout), fgetc(source) == EOF);

  // A memory stream is lent its array, and reads that when it is read, not when it is opened.
  // It is a call out, so the buffer that setvbuf was lent counts too.
  FILE *memory = fmemopen(b, 20, "r");
  CASE(sizeof a + sizeof b, 0, SET(b, "late"), fgetc(memory) == 'l');
}
