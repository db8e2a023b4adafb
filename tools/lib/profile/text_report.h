/* text_report.h: the command's text report: the runtime's, with call trees and spreads. */
#ifndef CTX_LIB_PROFILE_TEXT_REPORT_H
#define CTX_LIB_PROFILE_TEXT_REPORT_H

#include "common/report/printer.h"

void ctx_render_text(struct ctx_view *view);

/* In a merged profile, a line for each analysis, and a table's extra columns. */
void ctx_print_spreads(struct ctx_printer *printer);
ctx_cells_printer ctx_print_spread_cells;

#endif
