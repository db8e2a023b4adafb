/* notation.h: the words that rows are written in. Numbers are argument indices, from 0.
 *
 * A size is always that of a type. To "load" is to make an access that every analysis sees; to
 * "take" only keeps earlier stores alive, for bytes that the callee may or may not read. */
#ifndef CTX_LIBC_NOTATION_H
#define CTX_LIBC_NOTATION_H

#include "ctxsan/call_events.h"
#include "interceptors/libc/effect.h"

#define EFFECT(name, ...) {.operation = CTX_OP_##name, __VA_ARGS__}
#define AT(index) .at = (index) + 1
#define WITH(index) .with = (index) + 1
#define COUNT(index) .count = (index) + 1
#define EXTRA(index) .extra = (index) + 1

/* ---- Extents ------------------------------------------------------------------------------- */

#define ONE(type) .size = sizeof(type)
#define THROUGH(type, member) .size = offsetof(type, member) + sizeof(((type *)0)->member)
#define ARRAY(count, type) COUNT(count), ONE(type)
#define BYTES(count) ARRAY(count, char)
#define BITS(count) .extent = CTX_EXTENT_BITS, ARRAY(count, long)
#define STRING .extent = CTX_EXTENT_STRING, ONE(char)
#define WIDE_STRING .extent = CTX_EXTENT_STRING, ONE(wchar_t)
#define RESULT(type) .extent = CTX_EXTENT_RESULT, ONE(type)
#define TERMINATED(type) .extent = CTX_EXTENT_TERMINATED, ONE(type)
/* Either of these may follow an extent. */
#define AT_MOST(count) COUNT(count)
#define TIMES(index) EXTRA(index)

/* ---- Ranges. A null pointer has no effect. ------------------------------------------------- */

#define LOAD(at, ...) EFFECT(load, AT(at), __VA_ARGS__)
#define TAKE(at, ...) EFFECT(take, AT(at), __VA_ARGS__)
/* For memory that the callee survives not being able to read, as the kernel does. */
#define TRY_LOAD(at, ...) EFFECT(try_load, AT(at), __VA_ARGS__)
#define TRY_TAKE(at, ...) EFFECT(try_take, AT(at), __VA_ARGS__)
#define PATH(at) TRY_LOAD(at, STRING)
/* Stored if the result meets the condition, which is a ctx_condition without its prefix. */
#define STORE(at, if_, ...) EFFECT(store, AT(at), .condition = CTX_IF_##if_, __VA_ARGS__)
/* The result is a new string of this type, all of it stored. */
#define NEW_STRING(type) EFFECT(new_string, ONE(type))
/* Takes the whole object. The argument may be missing or an integer. */
#define OBJECT(index) EFFECT(object, .size = (index))
/* The same of the object that the pointer at this offset leads to. */
#define POINTEE(at, offset) EFFECT(pointee, AT(at), .size = (offset))
/* It may put a pointer here, by a store that is not counted. */
#define STORES_POINTER(at, ...) EFFECT(stores_pointer, AT(at), __VA_ARGS__)

/* ---- Code with no model, and the memory that is lent to it ---------------------------------- */

/* Such code may keep this pointer, and follow it. The argument may be missing or an integer. */
#define LEND(index) EFFECT(lend, .size = (index))
#define LEND_RESULT EFFECT(lend_result, .at = 0)
/* The callee runs such code; or control may pass to it, and not come back. */
#define CALL_OUT EFFECT(call_out, .at = 0)
#define JUMP EFFECT(jump, .at = 0)
/* It may wake another thread or process, or wait for one, which may be running such code. */
#define SYNCHRONIZES EFFECT(signals, .at = 0)
/* The callee only hands `at` to this function, so it is a call out unless that has hooks. */
#define CALLBACK(function, at) EFFECT(callback, AT(at), WITH(function))
#define CALLS(function) EFFECT(callback, WITH(function))
/* It reads the state of random(); or is given an array to keep that in. */
#define RANDOM_STATE EFFECT(random_state, .at = 0)
#define NEW_RANDOM_STATE(at) EFFECT(random_state, AT(at))

/* ---- Strings. `to` is argument 0 and `from` is 1, unless they are given. ------------------- */

/* The capacity that a _chk function is told of. It aborts rather than go past. */
#define CAPACITY(index) EXTRA(index)
#define COPY(to, from, ...) EFFECT(copy, AT(to), WITH(from), __VA_ARGS__)
#define COPY_THROUGH(byte, count) EFFECT(copy_through, AT(0), WITH(1), EXTRA(byte), COUNT(count))
#define COPY_STRING(...) EFFECT(copy_string, AT(0), WITH(1), __VA_ARGS__)
/* The result is a new block, with all of this string. */
#define DUPLICATE(at) EFFECT(duplicate, AT(at))
#define APPENDING .flags = CTX_APPENDING
#define PADDED_TO(count) .flags = CTX_PADDING, COUNT(count)
/* The value is the argument before the count, or zero if that is the pointer. */
#define FILL(...) EFFECT(fill, AT(0), __VA_ARGS__)
/* A store that is meant not to be read, so it is never dead, unread or silent. */
#define WIPE(count) EFFECT(wipe, AT(0), COUNT(count))
#define COMPARE(...) EFFECT(compare, AT(0), WITH(1), __VA_ARGS__)
#define COMPARE_STRINGS(...) EFFECT(compare_strings, AT(0), WITH(1), __VA_ARGS__)
#define ANY_CASE .flags = CTX_ANY_CASE
/* Loads through the match that the result points to, or the whole extent if there is none. */
#define SEARCH(...) EFFECT(search, AT(0), __VA_ARGS__)
#define FOR_STRING(index) WITH(index)
#define FOR_BYTES(count) EXTRA(count)
#define SEARCH_BACK(count) EFFECT(search_back, AT(0), COUNT(count))
/* Loads one unit more than the result says. */
#define SPAN(type) EFFECT(span, AT(0), ONE(type))
/* Loads one multibyte character. */
#define DECODE(at, count) EFFECT(decode, AT(at), COUNT(count))
/* `at` points to a pointer to a string, which is taken. */
#define CONVERT(at, ...) EFFECT(convert, AT(at), __VA_ARGS__)
#define NEXT_TOKEN EFFECT(next_token, AT(0), WITH(1))
#define NEXT_TOKEN_AT(saved, type) EFFECT(next_token_at, AT(0), WITH(1), EXTRA(saved), ONE(type))
#define NEXT_FIELD EFFECT(next_field, AT(0), WITH(1))
#define PARSE_INTEGER(...) EFFECT(parse_integer, AT(0), __VA_ARGS__)
#define END_AND_BASE(end, base) WITH(end), EXTRA(base)
#define PARSE_REAL(...) EFFECT(parse_real, AT(0), __VA_ARGS__)
#define LOCALE(index) EXTRA(index)

/* ---- Streams: AT(index), or one of these three. -------------------------------------------- */

#define STDIN .flags = CTX_STDIN
#define STDOUT .flags = CTX_STDOUT
#define STDERR .flags = CTX_STDERR
/* A null stream means all of them. */
#define FLUSH(stream) EFFECT(flush, stream)
#define FLUSH_ALL EFFECT(flush, .at = 0)
#define CLOSE(stream) EFFECT(close, stream), CLOSES(stream)
#define PUT_CHAR(stream) EFFECT(put_char, stream)
#define PUT_STRING(stream, string) EFFECT(put_string, stream, WITH(string))
#define PUT_ITEMS(stream) EFFECT(put_items, stream, WITH(0), EXTRA(1), COUNT(2))
/* Writes as many characters as the result says. */
#define PUT_TEXT(stream) EFFECT(put_text, stream), EMITS(stream)
/* Reads at most this extent from the stream. */
#define GET(stream, ...) EFFECT(get, stream, __VA_ARGS__)
#define GET_TEXT(stream) EFFECT(get, stream), DRAWS(stream)
#define GET_LINE EFFECT(get_line, AT(0), WITH(1))

/* A format of ONE(type) of character. Its arguments follow it, or are in a va_list that does. */
#define PRINT(at, ...) EFFECT(print, AT(at), __VA_ARGS__)
#define PRINT_LIST(at, ...) EFFECT(print, AT(at), WITH((at) + 1), __VA_ARGS__)
/* It only makes a string, so the call is PURE. */
#define TO_STRING ONE(char), .flags = CTX_ONLY_FORMATS
#define SCAN(at, ...) EFFECT(scan, AT(at), __VA_ARGS__)
#define SCAN_LIST(at, ...) EFFECT(scan, AT(at), WITH((at) + 1), __VA_ARGS__)
/* Before C99, %as meant what %ms does. */
#define GNU_ALLOCATION .flags = CTX_GNU_ALLOCATION
/* Stores a pointer to a new string, as long as the result says. */
#define PRINTED_STRING(at) EFFECT(printed_string, AT(at))

/* ---- The kernel's transfers. The result says how much was moved. --------------------------- */

#define SEND(at, count) EFFECT(transfer, .flags = CTX_OUTGOING, AT(at), COUNT(count))
#define RECEIVE(at, count) EFFECT(transfer, AT(at), COUNT(count))
#define RECEIVE_PACKET(at, count, flags) EFFECT(transfer, AT(at), COUNT(count), EXTRA(flags))
#define SEND_VECTOR(at, count) EFFECT(transfer_vector, .flags = CTX_OUTGOING, AT(at), COUNT(count))
#define RECEIVE_VECTOR(at, count) EFFECT(transfer_vector, AT(at), COUNT(count))
#define SEND_MESSAGE EFFECT(message, .flags = CTX_OUTGOING, AT(1))
#define SEND_MESSAGES EFFECT(message, .flags = CTX_OUTGOING, AT(1), COUNT(2))
#define RECEIVE_MESSAGE EFFECT(message, AT(1), EXTRA(2))
#define RECEIVE_MESSAGES EFFECT(message, AT(1), COUNT(2), EXTRA(3))
/* Stores a socket address, given a pointer to its length. */
#define ADDRESS(at, length) EFFECT(address, AT(at), WITH(length))
#define POLL EFFECT(poll, AT(0), COUNT(1)), WAITS
/* Runs the row that belongs to the system call's number. */
#define SYSCALL EFFECT(syscall, EXTRA(0))

/* ---- Input and output, as clients hear of it ------------------------------------------------ */

/* On the descriptor that comes first: COUNT(2) bytes, or PARTS; then perhaps PACKET_FLAGS. */
#define READS(...) EFFECT(moves, __VA_ARGS__)
#define WRITES(...) EFFECT(moves, .flags = CTX_OUTGOING, __VA_ARGS__)
#define WRITES_RESULT EFFECT(moves, .flags = CTX_OUTGOING)
#define READS_AT_OFFSET(...) EFFECT(moves, .flags = CTX_AT_OFFSET, EXTRA(3), __VA_ARGS__)
#define WRITES_AT_OFFSET(...)                                                                      \
  EFFECT(moves, .flags = CTX_OUTGOING | CTX_AT_OFFSET, EXTRA(3), __VA_ARGS__)
#define PARTS AT(1), COUNT(2)
#define PACKET_FLAGS(index) EXTRA(index)
#define OPENS EFFECT(opens, .size = 0)
#define OPENS_STREAM EFFECT(opens, .size = 1)
#define SEEKS EFFECT(seeks, .size = 0)
#define SEEKS_STREAM EFFECT(io, AT(0), .size = CTXSAN_IO_SEEK)
/* It takes DESCRIPTOR(index), or a stream's AT(index). */
#define CLOSES(which) EFFECT(io, which, .size = CTXSAN_IO_CLOSE)
#define DESCRIPTOR(index) EXTRA(index)
#define WAITS EFFECT(io, .size = CTXSAN_IO_WAIT)
/* It writes what a stream holds. */
#define DRAINS(stream) EFFECT(drains, stream)
/* It puts the string WITH(index), ONE(char), both, or else as many items as the result says. */
#define EMITS(...) EFFECT(emits, __VA_ARGS__)
/* It gets this extent from a stream; or, with none, text of any length. */
#define DRAWS(...) EFFECT(draws, __VA_ARGS__)

/* ---- A costly result that depends on these inputs. Masks have a bit for each argument. ------ */

#define PURE(...) EFFECT(pure, __VA_ARGS__)
#define OF_VALUES(mask) .extent = (mask)
#define OF_STRINGS(mask) .flags = (mask)
/* The same for a look-up in something that may change, so that the result must repeat too. */
#define FINDS(...) EFFECT(finds, __VA_ARGS__)
/* It sorts COUNT(1) elements, TIMES(2) bytes each, by the function and the data that follow. */
#define SORTS EFFECT(sorts, AT(0), COUNT(1), TIMES(2))

/* ---- Order between threads. An acquire goes first in its row, and so before its stores. ------ */

#define RELEASE(at, kind) EFFECT(release, AT(at), .size = CTXSAN_SYNC_##kind)
#define ACQUIRE(at, kind, if_)                                                                     \
  EFFECT(acquire, AT(at), .size = CTXSAN_SYNC_##kind, .condition = CTX_IF_##if_)
#define TO(descriptor) EFFECT(release, EXTRA(descriptor), .size = CTXSAN_SYNC_CHANNEL)
#define FROM(descriptor)                                                                           \
  EFFECT(acquire, EXTRA(descriptor), .size = CTXSAN_SYNC_CHANNEL, .condition = CTX_IF_NOT_NEGATIVE)
/* It needs this lock, condition or the like to exist; or it initialises or destroys one. */
#define USES(at) EFFECT(tell, AT(at), .size = CTXSAN_SYNC_USE)
#define CHANGES(at) EFFECT(tell, AT(at), .size = CTXSAN_SYNC_CHANGE)
/* Its result tells one thread from another. */
#define IDENTIFIES EFFECT(tell, .size = CTXSAN_SYNC_IDENTIFY)
/* Whichever thread exits will call this function. */
#define AT_EXIT(function) EFFECT(install, AT(function))
/* It takes the loader's lock. */
#define LOADER EFFECT(loader, .at = 0)
/* A call of libatomic, which ends with its memory order. */
#define ATOMIC_LOAD(at) EFFECT(atomic, AT(at), .flags = CTX_ATOMIC_LOADS)
#define ATOMIC_STORE(at) EFFECT(atomic, AT(at), .flags = CTX_ATOMIC_STORES)
#define ATOMIC_UPDATE(at) EFFECT(atomic, AT(at), .flags = CTX_ATOMIC_LOADS | CTX_ATOMIC_STORES)
#define ATOMIC_COMPARE(at)                                                                         \
  EFFECT(atomic, AT(at), .flags = CTX_ATOMIC_LOADS | CTX_ATOMIC_STORES | CTX_ATOMIC_COMPARES)

/* ---- State that no argument points to, and argument vectors -------------------------------- */

#define ERRNO EFFECT(error_number, .at = 0)
/* With the other variables that say how an error message begins. */
#define PROGRAM_NAME EFFECT(program_name, .at = 0)
#define ENVIRONMENT EFFECT(environment, .at = 0)
/* Pointers to strings, ended by null: in an array, or as the arguments from `first` on. */
#define VECTOR(at) EFFECT(vector, AT(at))
#define LIST(first) EFFECT(list, AT(first))
#define LIST_THEN_VECTOR(first) EFFECT(list, AT(first), .flags = CTX_THEN_ENVIRONMENT)
#define OPTIONS EFFECT(options, COUNT(0), AT(1))
#define LONG_OPTIONS(table) EFFECT(options, COUNT(0), AT(1), WITH(table))

#endif
