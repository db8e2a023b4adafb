/* seccomp.c: an interpreter for the part of classic BPF that seccomp accepts. */
#include "platform/seccomp.h"

#include "common/support/pages.h"
#include "common/support/syscall.h"
#include "platform/peek.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdatomic.h>
#include <string.h>

#ifdef __x86_64__
#define ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

struct ctx_seccomp_filter {
  struct ctx_seccomp_filter *next;
  atomic_bool is_removed;
  size_t length;
  struct sock_filter code[];
};

static struct ctx_seccomp_filter *_Atomic filters;

static uint32_t compute(uint16_t operation, uint32_t a, uint32_t b) {
  switch (operation) {
  case BPF_ADD:
    return a + b;
  case BPF_SUB:
    return a - b;
  case BPF_MUL:
    return a * b;
  case BPF_DIV:
    return a / b;
  case BPF_OR:
    return a | b;
  case BPF_AND:
    return a & b;
  case BPF_XOR:
    return a ^ b;
  case BPF_LSH:
    return a << b % 32;
  case BPF_RSH:
    return a >> b % 32;
  default:
    return -a;
  }
}

static uint32_t jump_distance(struct sock_filter step, uint32_t a, uint32_t b) {
  switch (BPF_OP(step.code)) {
  case BPF_JA:
    return step.k;
  case BPF_JEQ:
    return a == b ? step.jt : step.jf;
  case BPF_JGT:
    return a > b ? step.jt : step.jf;
  case BPF_JGE:
    return a >= b ? step.jt : step.jf;
  default:
    return a & b ? step.jt : step.jf;
  }
}

static uint32_t load(struct sock_filter step, const struct seccomp_data *call,
                     const uint32_t *memory) {
  uint32_t word = step.k;
  if (BPF_MODE(step.code) == BPF_ABS && step.k <= sizeof *call - sizeof word)
    memcpy(&word, (const char *)call + step.k, sizeof word);
  else if (BPF_MODE(step.code) == BPF_MEM)
    word = memory[step.k % BPF_MEMWORDS];
  else if (BPF_MODE(step.code) == BPF_LEN)
    word = sizeof *call;
  return word;
}

/* The kernel has not checked the code yet, so no code may make this fault or loop. */
static uint32_t run(const struct ctx_seccomp_filter *filter, const struct seccomp_data *call) {
  uint32_t a = 0, x = 0, memory[BPF_MEMWORDS] = {0};
  for (size_t at = 0; at < filter->length; at++) {
    struct sock_filter step = filter->code[at];
    uint32_t operand = BPF_SRC(step.code) == BPF_X ? x : step.k;
    switch (BPF_CLASS(step.code)) {
    case BPF_LD:
      a = load(step, call, memory);
      break;
    case BPF_LDX:
      x = load(step, call, memory);
      break;
    case BPF_ST:
      memory[step.k % BPF_MEMWORDS] = a;
      break;
    case BPF_STX:
      memory[step.k % BPF_MEMWORDS] = x;
      break;
    case BPF_ALU:
      if (BPF_OP(step.code) == BPF_DIV && !operand)
        return SECCOMP_RET_KILL;
      a = compute(BPF_OP(step.code), a, operand);
      break;
    case BPF_JMP:
      at += jump_distance(step, a, operand);
      break;
    case BPF_RET:
      return BPF_RVAL(step.code) == BPF_A ? a : step.k;
    default:
      a = x = BPF_MISCOP(step.code) == BPF_TAX ? a : x;
    }
  }
  return SECCOMP_RET_KILL;
}

static bool permits(long number, const long arguments[CTX_SYSCALL_ARGUMENTS]) {
  if (number == SYS_exit_group) /* There is nothing else to do. */
    return true;
  struct seccomp_data call = {.nr = (int)number, .arch = ARCHITECTURE};
  memcpy(call.args, arguments, sizeof call.args);
  for (const struct ctx_seccomp_filter *filter = filters; filter; filter = filter->next) {
    uint32_t action = run(filter, &call) & SECCOMP_RET_ACTION_FULL;
    if (!filter->is_removed && action != SECCOMP_RET_ALLOW && action != SECCOMP_RET_LOG)
      return false;
  }
  return true;
}

struct ctx_seccomp_filter *ctx_seccomp_add(const struct sock_fprog *program) {
  struct sock_fprog given;
  if (!ctx_peek(&given, program, sizeof given) || !given.len)
    return NULL;
  size_t code_size = given.len * sizeof *given.filter;
  struct ctx_seccomp_filter *filter = ctx_pages_map(sizeof *filter + code_size);
  if (!filter)
    return NULL;
  if (!ctx_peek(filter->code, given.filter, code_size)) {
    ctx_pages_unmap(filter, sizeof *filter + code_size);
    return NULL;
  }
  filter->length = given.len;
  filter->next = filters;
  while (!atomic_compare_exchange_weak(&filters, &filter->next, filter))
    continue;
  ctx_syscall_filter = permits;
  return filter;
}

struct ctx_seccomp_filter *ctx_seccomp_add_strict(void) {
  struct sock_filter code[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_read, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  return ctx_seccomp_add(&(struct sock_fprog){sizeof code / sizeof *code, code});
}

void ctx_seccomp_remove(struct ctx_seccomp_filter *filter) { filter->is_removed = true; }
