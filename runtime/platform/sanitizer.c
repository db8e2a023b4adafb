/* sanitizer.c: the only file that knows sanitizer_common's private C++ interface, which is the
 * same from LLVM 19 to 22. test/options/sanitizer-common.c fails if it changes. */
#include "platform/sanitizer.h"

#include "common/support/syscall.h"

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

/* Room for a FlagParser, which holds five words. */
struct flag_parser {
  void *storage[16];
};
struct common_flags;

#define PRIVATE(mangled) __asm__("_ZN11__sanitizer" mangled)
extern struct common_flags common_flags PRIVATE("21common_flags_dont_useE");
void construct_parser(struct flag_parser *) PRIVATE("10FlagParserC1Ev");
void parse_string(struct flag_parser *, const char *text, const char *variable)
    PRIVATE("10FlagParser11ParseStringEPKcS2_");
void set_defaults(struct common_flags *) PRIVATE("11CommonFlags11SetDefaultsEv");
void register_common_flags(struct flag_parser *, struct common_flags *)
    PRIVATE("19RegisterCommonFlagsEPNS_10FlagParserEPNS_11CommonFlagsE");
void initialize_common_flags(struct common_flags *)
    PRIVATE("21InitializeCommonFlagsEPNS_11CommonFlagsE");
void cache_binary_name(void) PRIVATE("15CacheBinaryNameEv");

void __sanitizer_symbolize_pc(uintptr_t pc, const char *format, char *buffer, size_t size);

static void set_up_symbolizer(void) {
  struct flag_parser parser;
  cache_binary_name();
  set_defaults(&common_flags);
  construct_parser(&parser);
  register_common_flags(&parser, &common_flags);
  /* Without this flag it searches PATH. */
  if (!ctx_syscall(SYS_faccessat, AT_FDCWD, CTX_LLVM_SYMBOLIZER, X_OK))
    parse_string(&parser, "external_symbolizer_path='" CTX_LLVM_SYMBOLIZER "'", NULL);
  initialize_common_flags(&common_flags);
}

void ctx_sanitizer_symbolize(uintptr_t return_address, const char *format, char *buffer,
                             size_t size) {
  static bool is_set_up;
  if (!is_set_up)
    set_up_symbolizer();
  is_set_up = true;
  __sanitizer_symbolize_pc(return_address, format, buffer, size);
}
