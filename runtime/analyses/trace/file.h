/* file.h: the trace beside the profile. It has the runtime's own numbers for contexts and objects,
 * so for each profile that is written it gets an index, which gives the profile's. */
#ifndef CTX_ANALYSES_RECORDING_FILE_H
#define CTX_ANALYSES_RECORDING_FILE_H

#include "common/trace/encoder.h"

/* For on_start: reads the options, and makes the file. */
void ctx_trace_file_open(void);

/* Finishes an encoder's block and writes it, or counts its accesses as lost. */
void ctx_trace_file_add(struct ctx_trace_encoder *encoder, uint32_t thread);

/* Has the index list an object. It finds the contexts by itself. */
void ctx_trace_file_mention(ctxsan_object object);

/* For on_profile: writes an index, and names it in the profile. */
void ctx_trace_file_index(void);

#endif
