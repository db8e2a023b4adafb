/* dice.h: all that `ctxsan dice`, the driver and the pass agree on. It is not for programs. */
#ifndef CTXSAN_DICE_H
#define CTXSAN_DICE_H

/* A unit that is built for `trace` keeps its simple loops as they were before any hook. After this
 * mark come a line for each loop, an empty line, the size of the bitcode on a line, and the
 * bitcode. A loop's line is "NUMBER INSTRUCTIONS LINE COLUMN\tSYMBOL\tFUNCTION", and its header is
 * the block whose name is CTXSAN_KEPT_BLOCK, the number and a dot. */
#define CTXSAN_KEPT_MARK "\177ctxsan kept loops 1\n"
#define CTXSAN_KEPT_BLOCK "ctxsan.loop."

/* With this variable set, -fsanitize=ctx adds no hooks and no runtime. It applies each line:
 *
 *   none
 *   prefetch ITERATIONS LINE COLUMN FILE   the loads there prefetch that far ahead
 *   shift BYTES LINE COLUMN FILE           each block allocated there starts that much further in
 *   move BYTES 0 0 NAME                    the variable starts that much later
 *
 * A unit that it has changed, or for `none` any unit, holds the mark. */
#define CTXSAN_RESOLUTION_VARIABLE "CTXSAN_RESOLUTION"
#define CTXSAN_RESOLVED_MARK "\177ctxsan resolved"

#endif
