/* syscall.c: syscall(number, ...) runs the row for that number on the remaining arguments. */
#include "common/support/syscall.h"
#include "interceptors/allocation/models.h"
#include "interceptors/libc/table.h"

enum { KERNEL_ARGS = 6 };

static const struct {
  uint16_t number;
  char row[24];
} system_calls[] = {
#define AS(name, row) {SYS_##name, #row},
#define SAME(name) {SYS_##name, #name},
#define OWN(name) {SYS_##name, "sys:" #name},
#define INERT(name) {SYS_##name, "sys:inert"},
#include "interceptors/libc/rows/numbers.def"
};

static const struct ctx_effect *row_for(uint64_t number) {
  for (size_t i = 0; i < sizeof system_calls / sizeof *system_calls; i++)
    if (system_calls[i].number == number)
      return ctx_libc_row(system_calls[i].row);
  return NULL;
}

static const struct ctx_model *mapping_model(uint64_t number) {
  const char *symbol = number == SYS_mmap       ? "mmap"
                       : number == SYS_munmap   ? "munmap"
                       : number == SYS_mremap   ? "mremap"
                       : number == SYS_mprotect ? "mprotect"
                       : number == SYS_shmat    ? "shmat"
                       : number == SYS_shmdt    ? "shmdt"
                                                : NULL;
  return symbol ? ctx_mapping_model(symbol) : NULL;
}

/* Callers leave out the arguments that an operation does not use, so those are made zero. */
static struct ctx_call without_number(const struct ctx_call *call, uint64_t args[KERNEL_ARGS]) {
  for (uint32_t i = 0; i < KERNEL_ARGS; i++)
    args[i] = i + 1 < call->arg_count ? call->args[i + 1] : 0;
  struct ctx_call shifted = *call;
  shifted.args = args;
  shifted.arg_count = KERNEL_ARGS;
  shifted.pointers = (1 << KERNEL_ARGS) - 1; /* They are often cast to long. */
  return shifted;
}

bool ctx_libc_syscall(const struct ctx_effect *effect, struct ctx_call *call) {
  uint64_t args[KERNEL_ARGS];
  struct ctx_call shifted = without_number(call, args);
  const struct ctx_effect *row = row_for(ctx_operand(call, effect->extra, 0));
  const struct ctx_model *model = row ? NULL : mapping_model(ctx_operand(call, effect->extra, 0));
  if (!row && !model) {
    ctx_call_unknown(&shifted);
    return false;
  }
  bool wants_after = row ? ctx_libc_run_before(row, &shifted) : model->before(model, &shifted);
  call->ticket = shifted.ticket;
  call->note = shifted.note;
  return wants_after;
}

void ctx_libc_syscall_after(const struct ctx_effect *effect, struct ctx_call *call) {
  uint64_t args[KERNEL_ARGS];
  struct ctx_call shifted = without_number(call, args);
  const struct ctx_model *model = mapping_model(ctx_operand(call, effect->extra, 0));
  if (model)
    model->after(model, &shifted);
  else
    ctx_libc_run_after(row_for(ctx_operand(call, effect->extra, 0)), &shifted);
}
