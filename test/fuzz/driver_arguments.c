/* The input is a response file. Whatever it says, clang must get no flag of ours, the runtime must
 * be linked only if asked for, and a command must survive being written as a response file. */
#include "driver/clang_options.h"
#include "driver/request.h"
#include "driver/response_file.h"
#include "driver/rewrite.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void check_round_trip(const struct ctx_words *words) {
  char *text = NULL;
  size_t size = 0;
  FILE *file = ctx_allocated(open_memstream(&text, &size));
  ctx_response_write(file, words->items);
  fclose(file);
  struct ctx_words again = {0};
  ctx_response_split(&again, text, size);
  assert(again.count == words->count);
  for (size_t i = 0; i < words->count; i++)
    assert(strcmp(again.items[i], words->items[i]) == 0);
  ctx_words_free(&again);
  free(text);
}

static void check_command(const struct ctx_request *request) {
  struct ctx_words command = {0};
  ctx_words_add(&command, "clang");
  ctx_rewrite(&command, request, "/prefix");
  for (size_t i = 1; i < command.count; i += 1 + ctx_clang_takes_value(command.items[i])) {
    assert(!ctx_word_in(command.items[i], "-fsanitize=ctx -fno-sanitize=ctx"));
    assert(!ctx_word_after(command.items[i], "-fsanitize-ctx"));
  }
  assert(request->enabled ? request->hooks != 0 : command.count == 1 + request->arguments.count);
  check_round_trip(&command);
  ctx_words_free(&command);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct ctx_words line = {0};
  ctx_response_split(&line, (const char *)data, size);
  struct ctx_request request;
  ctx_request_parse(&request, &line, size % 2);
  if (!request.error)
    check_command(&request);
  ctx_request_free(&request);
  ctx_words_free(&line);
  return 0;
}
