/* models.c: what the busiest of libstdc++'s compiled functions may read.
 *
 * With no model, each call would lend the container and all that it leads to, which hides findings.
 * Only the search of a string has its loads counted, so the other calls stay blind spots. */
#include "interceptors/libstdcxx/models.h"
#include "common/support/starts.h"
#include "core/clients/sync_events.h"
#include "interceptors/libstdcxx/exceptions.h"
#include "interceptors/libstdcxx/nodes.h"
#include "interceptors/libstdcxx/ordering.h"
#include "interceptors/libstdcxx/streams.h"

#include <pthread.h>
#include <string.h>

enum shape {
  INCREMENT,
  DECREMENT,
  INSERT,
  ERASE,
  LIST_NODES,
  LIST_REVERSE,
  HASH,
  REHASH_POLICY,
  NOTHING,
  TEXT,               /* No argument points to anything that holds pointers. */
  NEW_STRING,         /* Memory for a new string, then text. */
  STRING_MEMBER,      /* `this`, then text. */
  STRING_WITH_STRING, /* The same, but the last pointer is another string. */
  STRING_FROM_STRING, /* Memory for a new string, and then an old one. */
  STREAM_BYTES,       /* A stream, which is lent, then an array and its length. */
  STREAM_READ,        /* The same, and the array is stored to. */
  STREAM_TEXT,        /* A stream, then text or a number's place. */
  STREAM_STRING,      /* A stream, then a string. */
  CONDITION,          /* `this`, and perhaps a unique_lock. */
  THREAD,             /* `this`, and perhaps the unique_ptr to what it is to run. */
  SHAPES,
};

/* The arguments that must be pointers, a bit for each. */
static const uint8_t required[SHAPES] = {[INCREMENT] = 1,
                                         [DECREMENT] = 1,
                                         [INSERT] = 14,
                                         [ERASE] = 3,
                                         [LIST_NODES] = 1,
                                         [LIST_REVERSE] = 1,
                                         [HASH] = 1,
                                         [REHASH_POLICY] = 1,
                                         [STRING_MEMBER] = 1,
                                         [STRING_WITH_STRING] = 1,
                                         [STRING_FROM_STRING] = 3,
                                         [STREAM_BYTES] = 3,
                                         [STREAM_READ] = 3,
                                         [STREAM_TEXT] = 3,
                                         [STREAM_STRING] = 3,
                                         [CONDITION] = 1,
                                         [THREAD] = 1};

struct string {
  const void *data;
  size_t length;
  char local[16];
};

static const void *argument(const struct ctx_call *call, unsigned index) {
  return (const void *)call->args[index];
}

/* Of an array that follows a stream. */
static size_t length_of(const struct ctx_call *call) {
  return call->arg_count > 2 && (int64_t)call->args[2] > 0 ? call->args[2] : 0;
}

/* While a string is being built its length and capacity are not yet set, so neither is trusted. */
static void take_string(const struct string *string) {
  ctx_take_as_read(string, sizeof *string);
  if (string->data != string->local)
    ctx_take_object_as_read(string->data);
}

/* `strings` has a bit for each argument that is one, and `ignored` for each only written. */
static void take_arguments(const struct ctx_call *call, uint64_t strings, uint64_t ignored) {
  for (uint64_t left = call->pointers & ~ignored; left; left &= left - 1) {
    unsigned index = __builtin_ctzll(left);
    if (strings >> index & 1)
      take_string(argument(call, index));
    else
      ctx_take_object_as_read(argument(call, index));
  }
}

static const void *follow(const void *pointer) {
  ctx_take_as_read(pointer, sizeof pointer);
  return *(const void *const *)pointer;
}

/* The library reads only the table of a thread's methods, and calls the third. */
static void take_thread_state(const void *owner) {
  const void *state = follow(owner);
  const void *const *methods = follow(state);
  if (!ctx_is_instrumented(methods[2]))
    ctx_lend(state);
}

static void take_for(enum shape shape, const struct ctx_call *call) {
  switch (shape) {
  case INCREMENT:
    ctx_rb_increment(argument(call, 0));
    break;
  case DECREMENT:
    ctx_rb_decrement(argument(call, 0));
    break;
  case INSERT:
    ctx_take_as_read(argument(call, 1), sizeof(struct ctx_tree_node));
    ctx_rb_insert(argument(call, 2), argument(call, 3));
    break;
  case ERASE:
    ctx_rb_erase(argument(call, 0), argument(call, 1));
    break;
  case LIST_NODES:
    for (unsigned i = 0; i < call->arg_count; i++)
      ctx_take_as_read(argument(call, i), sizeof(struct ctx_list_node));
    break;
  case LIST_REVERSE:
    ctx_list_reverse(argument(call, 0));
    break;
  case HASH:
    ctx_take_as_read(argument(call, 0), call->arg_count > 1 ? call->args[1] : 0);
    break;
  case REHASH_POLICY: /* The load factor, and the size at which to grow. */
    ctx_take_as_read(argument(call, 0), 2 * sizeof(size_t));
    break;
  case TEXT:
  case NEW_STRING:
    take_arguments(call, 0, 0);
    break;
  case STRING_MEMBER:
    take_arguments(call, 1, 0);
    break;
  case STRING_WITH_STRING:
    take_arguments(call, 1 | UINT64_C(1) << (63 - __builtin_clzll(call->pointers)), 0);
    break;
  case STRING_FROM_STRING:
    take_arguments(call, 2, 1);
    break;
  case STREAM_BYTES:
  case STREAM_READ:
    ctx_take_as_read(argument(call, 1), length_of(call));
    if (shape == STREAM_READ && length_of(call)) /* Or the array would seem untouched. */
      ctx_stored_unseen((const char *)argument(call, 1) + length_of(call) - 1, 1);
    break;
  case STREAM_TEXT:
    take_arguments(call, 0, 1);
    break;
  case STREAM_STRING:
    take_arguments(call, 2, 1);
    break;
  case CONDITION:
    CTX_SYNC(USE, MUTEX, argument(call, 0), .context = call->handle);
    ctx_take_as_read(argument(call, 0), sizeof(pthread_cond_t));
    if (call->pointers & 2)
      ctx_take_as_read(follow(argument(call, 1)), sizeof(pthread_mutex_t));
    ctx_synchronize();
    break;
  case THREAD:
    ctx_take_as_read(argument(call, 0), sizeof(pthread_t));
    if (call->pointers & 2)
      take_thread_state(argument(call, 1));
    ctx_synchronize();
    break;
  default:
    break;
  }
}

/* The arguments in whose first bytes the call may store pointers, a bit for each. */
static uint64_t linked_by(enum shape shape, const struct ctx_call *call, size_t *size) {
  *size = shape == INSERT ? sizeof(struct ctx_tree_node) : sizeof(struct ctx_list_node);
  switch (shape) {
  case INSERT:
  case LIST_NODES:
    return call->pointers;
  case STRING_WITH_STRING:
    *size = sizeof(void *);
    return 1 | UINT64_C(1) << (63 - __builtin_clzll(call->pointers));
  case NEW_STRING:
  case STRING_MEMBER:
  case STRING_FROM_STRING:
    *size = sizeof(void *);
    return call->pointers & (shape == STRING_FROM_STRING ? 3 : 1);
  default:
    return 0;
  }
}

/* Linking anything to lent memory lends it, so such a call is a call out. */
static bool links_privately(enum shape shape, const struct ctx_call *call) {
  size_t size;
  for (uint64_t left = linked_by(shape, call, &size); left; left &= left - 1) {
    if (ctx_is_lent(argument(call, __builtin_ctzll(left))))
      return false;
    ctx_stored_unseen(argument(call, __builtin_ctzll(left)), size);
  }
  return true;
}

static bool before(const struct ctx_model *model, struct ctx_call *call);

#define MODEL(shape) [shape] = {.before = before}
static const struct ctx_model models[SHAPES] = {
    MODEL(INCREMENT),     MODEL(DECREMENT),          MODEL(INSERT),      MODEL(ERASE),
    MODEL(LIST_NODES),    MODEL(LIST_REVERSE),       MODEL(HASH),        MODEL(REHASH_POLICY),
    MODEL(STRING_MEMBER), MODEL(STRING_WITH_STRING), MODEL(TEXT),        MODEL(STRING_FROM_STRING),
    MODEL(NEW_STRING),    MODEL(STREAM_BYTES),       MODEL(STREAM_TEXT), MODEL(STREAM_STRING),
    MODEL(STREAM_READ),   MODEL(CONDITION),          MODEL(THREAD)};

static bool before(const struct ctx_model *model, struct ctx_call *call) {
  enum shape shape = (enum shape)(model - models);
  if (required[shape] & ~call->pointers || !links_privately(shape, call)) {
    ctx_call_unknown(call);
    return false;
  }
  ctx_call_is_blind_spot(call);
  take_for(shape, call);
  if (shape >= STREAM_BYTES && shape <= STREAM_STRING) {
    ctx_lend(argument(call, 0));
    ctx_call_out(call);
    ctx_iostream_used(call, shape <= STREAM_READ ? length_of(call) : 0);
  }
  return false;
}

/* find(text, from, length) and find(character, from). */
static bool before_find(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  if (!(call->pointers & 1) || call->arg_count < 3)
    return before(&models[STRING_MEMBER], call);
  ctx_take_as_read(argument(call, 0), sizeof(struct string));
  if (call->arg_count > 3)
    ctx_take_as_read(argument(call, 1), call->args[3]);
  return true;
}

static void after_find(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  const struct string *string = argument(call, 0);
  size_t from = call->args[2], length = call->arg_count > 3 ? call->args[3] : 1;
  size_t end = call->result == SIZE_MAX ? string->length : call->result + length;
  if (length && from < end && length <= end - from)
    ctx_call_load(call, (const char *)string->data + from, end - from);
}

static const struct ctx_model find = {.before = before_find, .after = after_find};

/* What follows a member's name, which is its length and letters, or else two characters. */
static const char *after_name(const char *member) {
  size_t length = 0;
  for (; *member >= '0' && *member <= '9'; member++)
    length = 10 * length + (*member - '0');
  return member + strnlen(member, length ? length : 2);
}

/* In these symbols, S4_ stands for the string's own type. */
static const struct ctx_model *string_model(const char *member) {
  if (!strcmp(member, "4findEPKcmm") || !strcmp(member, "4findEcm"))
    return &find;
  const char *rest = after_name(member);
  bool has_string = strstr(rest, "RKS4_") || strstr(rest, "RS4_") || strstr(rest, "OS4_");
  if (ctx_starts_with(member, "12_Alloc_hider"))
    return &models[NEW_STRING];
  /* A template's arguments, unless they are plain pointers, could lead anywhere. */
  if (*rest != 'E' && !ctx_starts_with(rest, "IPKc") && !ctx_starts_with(rest, "IPc"))
    return NULL;
  /* These return an object through a hidden first argument, as substr does. */
  if (strstr(member, "rbegin") || strstr(member, "rend") ||
      ctx_starts_with(member, "13get_allocator"))
    return NULL;
  if (ctx_starts_with(member, "6substr") || (*member == 'C' && has_string))
    return &models[STRING_FROM_STRING];
  if (*member == 'C' || strstr(member, "_S_"))
    return &models[*member == 'C' ? NEW_STRING : TEXT];
  return &models[has_string ? STRING_WITH_STRING : STRING_MEMBER];
}

const struct ctx_model *ctx_libstdcxx_model(const char *symbol, const void *address) {
  (void)address;
  static const struct {
    char prefix[95];
    uint8_t shape;
  } rows[] = {
      {"St18_Rb_tree_incrementP", INCREMENT},
      {"St18_Rb_tree_decrementP", DECREMENT},
      {"St29_Rb_tree_insert_and_rebalanceb", INSERT},
      {"St28_Rb_tree_rebalance_for_eraseP", ERASE},
      {"NSt8__detail15_List_node_base10_M_reverseE", LIST_REVERSE},
      {"NSt8__detail15_List_node_base", LIST_NODES},
      {"St11_Hash_bytesPKv", HASH},
      {"St15_Fnv_hash_bytesPKv", HASH},
      {"NKSt8__detail20_Prime_rehash_policy", REHASH_POLICY},
      {"NSaIcE", NOTHING}, /* std::allocator is empty. */
      {"NSaIwE", NOTHING},
      {"NSt6chrono3_V212steady_clock3nowE", NOTHING},
      {"NSt6chrono3_V212system_clock3nowE", NOTHING},
      {"St16__ostream_insertIc", STREAM_BYTES},
      {"NSo5writeE", STREAM_BYTES},
      {"NSi4readE", STREAM_READ},
      {"StlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc", STREAM_TEXT},
      {"NSi10_M_extractI", STREAM_TEXT},
      {"NSirsER", STREAM_TEXT},
      {"StlsIcSt11char_traitsIcESaIcEERSt13basic_ostreamIT_T0_ES7_RKNSt7__cxx1112basic_string",
       STREAM_STRING},
      {"StrsIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_string",
       STREAM_STRING},
      {"St7getlineIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_string",
       STREAM_STRING},
      {"NSt18condition_variable", CONDITION},
      {"NSt6thread15_M_start_threadESt10unique_ptr", THREAD},
      {"NSt6thread4joinE", THREAD},
      {"NSt6thread6detachE", THREAD},
      {"NSt6thread6_StateD2E", NOTHING},
  };
  const struct ctx_model *other = ctx_exception_model(symbol);
  if (other || (other = ctx_ordering_model(symbol)) || (other = ctx_iostream_model(symbol)))
    return other;
  if (!ctx_skip_start(&symbol, "_Z"))
    return NULL;
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
    if (ctx_starts_with(symbol, rows[i].prefix))
      return &models[rows[i].shape];
  if (ctx_skip_start(&symbol, "St"))
    return ctx_starts_with(symbol + strspn(symbol, "0123456789"), "__throw_") ? &models[TEXT]
                                                                              : NULL;
  if ((ctx_skip_start(&symbol, "NK") || ctx_skip_start(&symbol, "N")) &&
      ctx_skip_start(&symbol, "St7__cxx1112basic_stringI") &&
      (ctx_skip_start(&symbol, "cSt11char_traitsIcESaIcEE") ||
       ctx_skip_start(&symbol, "wSt11char_traitsIwESaIwEE")))
    return string_model(symbol);
  return NULL;
}
