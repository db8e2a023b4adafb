/* unit.h: reads the block in which the pass described a translation unit (see abi.h). */
#ifndef CTX_CORE_BASE_UNIT_H
#define CTX_CORE_BASE_UNIT_H

#include "core/base/common.h"

CTX_INLINE const struct ctxsan_unit *ctx_unit_of(const struct ctxsan_function *function) {
  return (const struct ctxsan_unit *)((const char *)function - function->unit_offset);
}

#define CTX_UNIT_TABLE(unit, type, table) ((const type *)((const char *)(unit) + (unit)->table))

CTX_INLINE const char *ctx_unit_string(const struct ctxsan_unit *unit, uint32_t offset) {
  return CTX_UNIT_TABLE(unit, char, strings) + offset;
}

CTX_INLINE const struct ctxsan_work *ctx_work_of(const struct ctxsan_function *function) {
  return CTX_UNIT_TABLE(ctx_unit_of(function), struct ctxsan_work, work) + function->first_work;
}

CTX_INLINE const struct ctxsan_site *ctx_sites_of(const struct ctxsan_function *function) {
  return CTX_UNIT_TABLE(ctx_unit_of(function), struct ctxsan_site, sites) + function->first_site;
}

#endif
