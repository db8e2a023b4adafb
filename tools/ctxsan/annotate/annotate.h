/* annotate.h: what the parts of `ctxsan annotate` share. */
#ifndef CTX_CTXSAN_ANNOTATE_ANNOTATE_H
#define CTX_CTXSAN_ANNOTATE_ANNOTATE_H

#include "common/report/printer.h"
#include "common/report/table.h"

/* ---- files.c ---- */

/* The files that a profile's contexts name, as strings of it. */
struct ctx_file_list {
  uint32_t *files;
  uint32_t count;
};
struct ctx_file_list ctx_profile_files(struct ctx_arena *arena, const struct ctx_profile *profile);

/* Those whose paths have the longest ending in common with `path`; at least the last part. */
struct ctx_file_list ctx_match_files(struct ctx_arena *arena, const struct ctx_profile *profile,
                                     struct ctx_file_list files, const char *path);

/* ---- margin.c ---- */

struct ctx_margin {
  struct ctx_margin_column {
    const struct ctx_flat_table *table;
    uint32_t metric;
    const char *heading;
    int width;
  } *columns;
  uint32_t column_count;
  size_t width;
  struct ctx_margin_line {
    uint32_t file, line;
    double weight; /* Its shares of the totals, if it is among the heaviest; or 0. */
  } *lines;        /* Those with a value, by file and line. */
  uint32_t line_count;
};

void ctx_margin_init(struct ctx_margin *margin, const struct ctx_view *view);
void ctx_print_margin_headings(struct ctx_printer *printer, const struct ctx_margin *margin);

/* Blank for null. */
void ctx_print_margin(struct ctx_printer *printer, const struct ctx_margin *margin,
                      const struct ctx_margin_line *line);

/* ---- machine_code.c ---- */

struct ctx_machine_code {
  struct ctx_instruction {
    uint32_t file, line; /* In the profile's terms. */
    uint64_t address;
    const char *function, *text;
  } *instructions; /* By file, line and address. */
  uint32_t count;
};

/* Fails unless the binary is a plain build, with line information, of some of those files. */
struct ctx_machine_code ctx_disassemble(const struct ctx_view *view, struct ctx_file_list files,
                                        const char *binary);

/* ---- listing.c ---- */

struct ctx_listing {
  struct ctx_printer printer;
  struct ctx_margin margin;
  struct ctx_machine_code code;
};

/* Prints the whole file, or only its heaviest lines and those around them. */
void ctx_print_listing(struct ctx_listing *listing, uint32_t file, bool whole);

#endif
