#include "driver/clang_options.h"

#include "lib/process/words.h"

#include <string.h>

enum ctx_input ctx_clang_input_kind(const char *path, const char *language) {
  if (language && strcmp(language, "none") != 0) {
    if (strstr(language, "-header"))
      return CTX_INPUT_HEADER;
    return strcmp(language, "assembler") == 0 ? CTX_INPUT_ASSEMBLY : CTX_INPUT_SOURCE;
  }
  if (strcmp(path, "-") == 0)
    return CTX_INPUT_SOURCE;
  const char *dot = strrchr(path, '.');
  const char *suffix = dot ? dot + 1 : "";
  if (ctx_word_in(suffix, "h H hh hpp hxx"))
    return CTX_INPUT_HEADER;
  if (ctx_word_in(suffix, "s asm"))
    return CTX_INPUT_ASSEMBLY;
  /* A source that is missed here would silently go uninstrumented, so the doubtful are sources. */
  return ctx_word_in(suffix, "o a so lo obj") ? CTX_INPUT_LINKER : CTX_INPUT_SOURCE;
}

bool ctx_clang_takes_value(const char *option) {
  return ctx_word_after(option, "-Xarch_") || ctx_word_after(option, "-Xopenmp-target") ||
         ctx_word_after(option, "-Xoffload-linker") ||
         ctx_word_in(option,
                     "-o -x -e -l -u -z -A -B -D -F -G -I -J -L -T -U -MF -MJ -MQ -MT -Xanalyzer "
                     "-Xassembler -Xclang -Xclangas -Xcuda-fatbinary -Xcuda-ptxas -Xflang -Xlinker "
                     "-Xpreprocessor -arch -ccc-gcc-name -ccc-install-dir -cxx-isystem "
                     "-dependency-dot -dependency-file -dumpdir -fdebug-compilation-dir "
                     "-fintrinsic-modules-path -fmodules-user-build-path -gen-cdb-fragment-path "
                     "-idirafter -iframework "
                     "-imacros -imultilib -include -include-pch -iprefix -iquote -isysroot "
                     "-isystem -isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore "
                     "-iwithsysroot -meabi -mllvm -mmlir -module-dependency-dir -module-dir "
                     "-module-suffix -mthread-model "
                     "-resource-dir -rpath -serialize-diagnostics -stdlib++-isystem -target "
                     "-vfsoverlay -working-directory --analyzer-output --config --define-macro "
                     "--for-linker --force-link --imacros --include --include-directory "
                     "--language --library-directory --output --param --prefix --rtlib "
                     "--serialize-diagnostics --std --stdlib --sysroot --undefine-macro");
}

bool ctx_clang_stops_before_link(const char *option) {
  return ctx_word_in(option, "-c -S -E -M -MM -r -fsyntax-only -emit-ast -extract-api "
                             "-module-file-info -verify-pch --analyze --assemble --compile "
                             "--dependencies --emit-static-lib --precompile --preprocess "
                             "--user-dependencies") ||
         ctx_word_after(option, "-fmodule-header");
}
