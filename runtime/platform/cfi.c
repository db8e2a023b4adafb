/* cfi.c: finds a function's record in .eh_frame and runs its instructions up to an address.
 * The format is in the Linux Standard Base, "Exception Frames", and in DWARF 5, section 6.4. */
#include "platform/cfi.h"

#include "platform/modules.h"
#include "platform/peek.h"

#ifdef __x86_64__
enum { FP = 6, SP = 7, RETURN_ADDRESS = 16, UNKNOWN = -1 };
#else
enum { FP = 29, SP = 31, RETURN_ADDRESS = 30, UNKNOWN = -1 };
#endif

enum { PE_SDATA4 = 0x0b, PE_UDATA4 = 0x03, PE_PCREL = 0x10, PE_DATAREL = 0x30 };

enum {
  CFA_NOP = 0x00,
  CFA_ADVANCE_LOC1 = 0x02,
  CFA_ADVANCE_LOC2,
  CFA_ADVANCE_LOC4,
  CFA_OFFSET_EXTENDED,
  CFA_RESTORE_EXTENDED,
  CFA_UNDEFINED,
  CFA_SAME_VALUE,
  CFA_REGISTER,
  CFA_REMEMBER_STATE,
  CFA_RESTORE_STATE,
  CFA_DEF_CFA,
  CFA_DEF_CFA_REGISTER,
  CFA_DEF_CFA_OFFSET,
  CFA_DEF_CFA_EXPRESSION,
  CFA_EXPRESSION,
  CFA_OFFSET_EXTENDED_SF,
  CFA_DEF_CFA_SF,
  CFA_DEF_CFA_OFFSET_SF,
  CFA_NEGATE_RA_STATE = 0x2d,
  CFA_GNU_ARGS_SIZE,
  /* These hold an operand in their low six bits. */
  CFA_ADVANCE_LOC = 0x40,
  CFA_OFFSET = 0x80,
  CFA_RESTORE = 0xc0,
};

enum { OP_DEREF = 0x06, OP_BREG0 = 0x70 };

typedef const uint8_t *cursor;

static uint64_t read_fixed(cursor *at, unsigned size) {
  uint64_t value = 0;
  for (unsigned i = 0; i < size; i++)
    value |= (uint64_t)*(*at)++ << 8 * i;
  return value;
}

static uint64_t read_leb(cursor *at, bool is_signed) {
  uint64_t value = 0;
  unsigned shift = 0;
  uint8_t byte;
  do {
    byte = *(*at)++;
    value |= (uint64_t)(byte & 0x7f) << shift % 64;
    shift += 7;
  } while (byte & 0x80);
  return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static uint64_t read_unsigned(cursor *at) { return read_leb(at, false); }
static int64_t read_signed(cursor *at) { return (int64_t)read_leb(at, true); }

static uintptr_t read_pointer(cursor *at, uint8_t encoding) {
  uintptr_t base = (encoding & 0x70) == PE_PCREL ? (uintptr_t)*at : 0;
  bool is_signed = encoding & 8;
  switch (encoding & 7) {
  case 1:
    return base + read_leb(at, is_signed);
  case 2:
    return base + (is_signed ? (uintptr_t)(int16_t)read_fixed(at, 2) : read_fixed(at, 2));
  case 3:
    return base + (is_signed ? (uintptr_t)(int32_t)read_fixed(at, 4) : read_fixed(at, 4));
  default:
    return base + read_fixed(at, 8);
  }
}

/* A function's record (FDE), with what it shares with others (its CIE). */
struct record {
  uintptr_t begin;
  cursor shared, shared_end, own, own_end; /* Instructions. */
  uint64_t code_scale;
  int64_t data_scale;
  uint8_t encoding;
  bool has_data, is_signal;
};

/* Searches the sorted table of .eh_frame_hdr for the last record that begins at or before pc. */
static cursor search_table(uintptr_t pc) {
  struct ctx_image image;
  const Elf64_Phdr *header;
  if (!ctx_image_at(pc, &image) || !(header = ctx_image_header(&image, PT_GNU_EH_FRAME)))
    return NULL;
  cursor base = (cursor)(image.bias + header->p_vaddr), at = base + 4;
  if (base[0] != 1 || base[2] != PE_UDATA4 || base[3] != (PE_DATAREL | PE_SDATA4))
    return NULL;
  read_pointer(&at, base[1]);
  size_t low = 0, high = read_fixed(&at, 4);
  const struct {
    int32_t begin, record;
  } *table = (const void *)at;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if ((uintptr_t)(base + table[middle].begin) <= pc)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? base + table[low - 1].record : NULL;
}

static void read_shared(cursor at, struct record *record) {
  uint64_t length = read_fixed(&at, 4);
  record->shared_end = at + length;
  cursor letters = at += 5; /* Past the id and the version. */
  while (*at++)
    ;
  record->code_scale = read_unsigned(&at);
  record->data_scale = read_signed(&at);
  read_unsigned(&at); /* The return address's column, which never varies. */
  record->has_data = *letters == 'z';
  length = record->has_data ? read_unsigned(&at) : 0;
  record->shared = at + length;
  for (; *letters; letters++) {
    uint8_t encoding = *letters == 'R' || *letters == 'L' || *letters == 'P' ? *at++ : 0;
    if (*letters == 'R')
      record->encoding = encoding;
    else if (*letters == 'P')
      read_pointer(&at, encoding);
    else if (*letters == 'S')
      record->is_signal = true;
  }
}

static bool find_record(uintptr_t pc, struct record *record) {
  cursor at = search_table(pc);
  if (!at)
    return false;
  uint64_t length = read_fixed(&at, 4);
  *record = (struct record){.own_end = at + length};
  uint64_t back = read_fixed(&at, 4);
  read_shared(at - 4 - back, record);
  record->begin = read_pointer(&at, record->encoding);
  uintptr_t size = read_pointer(&at, record->encoding & 0x0f);
  length = record->has_data ? read_unsigned(&at) : 0;
  record->own = at + length;
  return pc - record->begin < size;
}

/* A register's place is its distance below the CFA: 0 if it is not saved, or UNKNOWN. */
struct row {
  int32_t base, offset;
  int32_t fp, return_address;
  bool is_indirect;
};

static void place(struct row *row, uint64_t number, int64_t below) {
  if (number == FP)
    row->fp = (int32_t)below;
  else if (number == RETURN_ADDRESS)
    row->return_address = (int32_t)below;
}

static void define_base(struct row *row, uint64_t number) {
  row->base = (int32_t)number;
  row->is_indirect = false;
}

/* Two expressions of x86-64 are common enough to know by sight. */
static void define_by_expression(struct row *row, cursor at, uintptr_t pc) {
  uint8_t first = *at++;
  int64_t offset = read_signed(&at);
  define_base(row, (uint64_t)UNKNOWN);
  if (first == OP_BREG0 + FP && *at == OP_DEREF) {
    row->base = FP;
    row->offset = (int32_t)-offset;
    row->is_indirect = true;
  } else if (first == OP_BREG0 + SP && *at == OP_BREG0 + RETURN_ADDRESS) {
    row->base = SP; /* An entry of the PLT, which has pushed a word by its eleventh byte. */
    row->offset = (int32_t)offset + (pc % 16 >= 11 ? 8 : 0);
  }
}

static bool run(const struct record *record, cursor at, cursor end, uintptr_t pc, struct row *row) {
  const struct row initial = *row;
  struct row remembered[4];
  size_t depth = 0;
  for (uintptr_t location = record->begin; at < end && location <= pc;) {
    uint8_t byte = *at++, operation = byte & 0xc0 ? byte & 0xc0 : byte;
    uint64_t operand = byte & 0x3f;
    switch (operation) {
    case CFA_NOP:
    case CFA_NEGATE_RA_STATE: /* Every return address loses its signature anyway. */
      break;
    case CFA_ADVANCE_LOC1:
    case CFA_ADVANCE_LOC2:
    case CFA_ADVANCE_LOC4:
      operand = read_fixed(&at, 1u << (operation - CFA_ADVANCE_LOC1));
      __attribute__((fallthrough));
    case CFA_ADVANCE_LOC:
      location += operand * record->code_scale;
      break;
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SF:
      operand = read_unsigned(&at);
      __attribute__((fallthrough));
    case CFA_OFFSET:
      place(row, operand,
            (int64_t)read_leb(&at, operation == CFA_OFFSET_EXTENDED_SF) * -record->data_scale);
      break;
    case CFA_RESTORE_EXTENDED:
      operand = read_unsigned(&at);
      __attribute__((fallthrough));
    case CFA_RESTORE:
      place(row, operand, operand == FP ? initial.fp : initial.return_address);
      break;
    case CFA_SAME_VALUE:
      place(row, read_unsigned(&at), 0);
      break;
    case CFA_UNDEFINED:
    case CFA_REGISTER:
    case CFA_EXPRESSION:
      place(row, read_unsigned(&at), UNKNOWN);
      operand = operation == CFA_UNDEFINED ? 0 : read_unsigned(&at);
      at += operation == CFA_EXPRESSION ? operand : 0;
      break;
    case CFA_REMEMBER_STATE:
      if (depth == sizeof remembered / sizeof *remembered)
        return false;
      remembered[depth++] = *row;
      break;
    case CFA_RESTORE_STATE:
      if (!depth)
        return false;
      *row = remembered[--depth];
      break;
    case CFA_DEF_CFA_REGISTER:
      define_base(row, read_unsigned(&at));
      break;
    case CFA_DEF_CFA:
      define_base(row, read_unsigned(&at));
      __attribute__((fallthrough));
    case CFA_DEF_CFA_OFFSET:
      row->offset = (int32_t)read_unsigned(&at);
      break;
    case CFA_DEF_CFA_SF:
      define_base(row, read_unsigned(&at));
      __attribute__((fallthrough));
    case CFA_DEF_CFA_OFFSET_SF:
      row->offset = (int32_t)(read_signed(&at) * record->data_scale);
      break;
    case CFA_DEF_CFA_EXPRESSION:
      operand = read_unsigned(&at);
      define_by_expression(row, at, pc);
      at += operand;
      break;
    case CFA_GNU_ARGS_SIZE:
      read_unsigned(&at);
      break;
    default:
      return false;
    }
  }
  return true;
}

static bool fits_as_words(int32_t bytes, unsigned bits) {
  return bytes >= 0 && bytes % 8 == 0 && bytes / 8 < 1 << bits;
}

static const struct ctx_step none = {.kind = CTX_STEP_NONE};

#ifdef __x86_64__
static struct ctx_step step_of(struct row row) {
  if (row.return_address != 8)
    return none;
  if (row.is_indirect)
    return (struct ctx_step){.kind = CTX_STEP_REALIGNED, .words = row.offset / 8};
  if (!fits_as_words(row.fp, CTX_STEP_FP_BITS))
    return none;
  return (struct ctx_step){.kind = row.base == SP ? CTX_STEP_FROM_SP : CTX_STEP_FROM_FP,
                           .words = row.offset / 8,
                           .saved_fp = row.fp / 8};
}

static struct ctx_step step_without_record(uintptr_t pc) {
  (void)pc;
  return none;
}
#else
static struct ctx_step step_of(struct row row) {
  if (row.is_indirect || !fits_as_words(row.return_address, CTX_STEP_WORD_BITS) ||
      (row.fp && row.fp != row.return_address + 8))
    return none;
  return (struct ctx_step){.kind = row.base == SP ? CTX_STEP_FROM_SP : CTX_STEP_FROM_FP,
                           .words = row.offset / 8,
                           .saved_return = row.return_address / 8,
                           .saves_fp = row.fp != 0};
}

/* The kernel's return from a signal has none. Nor have PLT entries and veneers, which use no stack.
 */
static struct ctx_step step_without_record(uintptr_t pc) {
  const uint32_t *next = (const uint32_t *)(pc + 1), mov_x8_139 = 0xD2801168, svc = 0xD4000001;
  bool is_signal = pc % 4 == 3 && ctx_page_is_readable(pc + 1) && next[0] == mov_x8_139 &&
                   ctx_page_is_readable(pc + 5) && next[1] == svc;
  return (struct ctx_step){.kind = is_signal ? CTX_STEP_SIGNAL : CTX_STEP_FROM_SP};
}
#endif

struct ctx_step ctx_cfi_step(uintptr_t pc) {
  struct record record;
  if (!find_record(pc, &record))
    return step_without_record(pc);
  if (record.is_signal)
    return (struct ctx_step){.kind = CTX_STEP_SIGNAL};

  struct row row = {.base = UNKNOWN};
  if (!run(&record, record.shared, record.shared_end, pc, &row) ||
      !run(&record, record.own, record.own_end, pc, &row) || (row.base != SP && row.base != FP) ||
      !fits_as_words(row.offset, CTX_STEP_WORD_BITS))
    return none;
  return step_of(row);
}

uintptr_t ctx_cfi_function(uintptr_t pc) {
  struct record record;
  return find_record(pc, &record) ? record.begin : 0;
}
