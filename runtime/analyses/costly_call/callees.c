#include "analyses/costly_call/callees.h"

#include <stdbool.h>
#include <string.h>

/* Each symbol ends with a space; or, if it may go on, with a star and a space. */
static const char *const symbols[CTX_COSTLY_KINDS] = {
    [CTX_COSTLY_character] = "getc fgetc getchar putc fputc putchar feof ferror ",
    [CTX_COSTLY_transfer] = "fread fwrite fputs puts __fread_chk ",
    [CTX_COSTLY_format] = "printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf "
                          "__printf_chk __fprintf_chk __sprintf_chk __snprintf_chk __vprintf_chk "
                          "__vfprintf_chk __vsprintf_chk __vsnprintf_chk ",
    [CTX_COSTLY_format_real] = "_ZNSo9_M_insertIdEERSoT_ _ZNSolsEd _ZNSolsEf ",
    [CTX_COSTLY_scan] = "scanf fscanf sscanf __isoc99_scanf __isoc99_fscanf __isoc99_sscanf "
                        "__isoc23_scanf __isoc23_fscanf __isoc23_sscanf ",
    [CTX_COSTLY_parse_real] = "strtod strtof atof _ZNSi10_M_extractIdEERSiRT_ "
                              "_ZNSi10_M_extractIfEERSiRT_ _ZNSirsERd _ZNSirsERf ",
    [CTX_COSTLY_stream] = "_ZNSi3getEv _ZNSi3getERc _ZNSi4peekEv _ZNSi4readEPcl _ZNSo3putEc "
                          "_ZNSo5writeEPKcl _ZSt16__ostream_insertIc* "
                          "_ZStrsIcSt11char_traitsIcEERSt13basic_istreamIT_T0_ES6_RS3_ ",
    [CTX_COSTLY_stream_number] = "_ZNSolsEi _ZNSolsEs _ZNSo9_M_insertIl* _ZNSo9_M_insertIm* "
                                 "_ZNSo9_M_insertIx* _ZNSo9_M_insertIy* _ZNSirsERi _ZNSirsERs "
                                 "_ZNSi10_M_extractIj* _ZNSi10_M_extractIl* _ZNSi10_M_extractIm* "
                                 "_ZNSi10_M_extractIx* _ZNSi10_M_extractIy* ",
    [CTX_COSTLY_new_stream] = "_ZNSt7__cxx1118basic_stringstreamIcSt11char_traitsIcESaIcEEC* "
                              "_ZNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEC* "
                              "_ZNSt7__cxx1119basic_istringstreamIcSt11char_traitsIcESaIcEEC* ",
    [CTX_COSTLY_classify] = "isalnum isalpha isblank iscntrl isgraph islower isprint ispunct "
                            "isspace isupper isxdigit tolower toupper iswalnum iswalpha iswblank "
                            "iswcntrl iswdigit iswgraph iswlower iswprint iswpunct iswspace "
                            "iswupper iswxdigit towlower towupper __ctype_b_loc "
                            "__ctype_tolower_loc __ctype_toupper_loc ",
    [CTX_COSTLY_compare] = "strcmp strncmp strcasecmp strncasecmp ",
    [CTX_COSTLY_compare_literal] =
        "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareEPKc "
        "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareEmmPKc ",
    [CTX_COSTLY_sort] = "qsort qsort_r ",
    [CTX_COSTLY_cast] = "__dynamic_cast ",
};

static bool is_listed(const char *list, const char *symbol) {
  for (; *list; list = strchr(list, ' ') + 1) {
    size_t length = strcspn(list, "* ");
    if (!strncmp(list, symbol, length) && (list[length] == '*' || !symbol[length]))
      return true;
  }
  return false;
}

enum ctx_costly_kind ctx_costly_kind_of(const char *symbol) {
  enum ctx_costly_kind kind = 0;
  while (kind < CTX_COSTLY_KINDS && !is_listed(symbols[kind], symbol))
    kind++;
  return kind;
}
