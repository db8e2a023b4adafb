/* transfers.c: system calls that move data. The data is accounted for afterwards, from the result,
 * so a short transfer is exact and a bad pointer is the kernel's to refuse. */
#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include "core/clients/sync_events.h"
#include "interceptors/libc/ranges.h"

static bool is_outgoing(const struct ctx_effect *effect) { return effect->flags & CTX_OUTGOING; }

static void prepare(const struct ctx_effect *effect, struct ctx_call *call,
                    const struct iovec *parts, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (is_outgoing(effect))
      ctx_take_if_threaded(parts[i].iov_base, ctx_min(parts[i].iov_len, INT_MAX));
    else
      ctx_call_may_store(call, parts[i].iov_base, parts[i].iov_len);
}

/* Other errors may be the kernel's answer to the data, as when a file in /proc rejects a value. */
static bool failed_without_reading(void) {
  return errno == EAGAIN || errno == EINTR || errno == EBADF || errno == EPIPE || errno == EFAULT;
}

static void account(const struct ctx_effect *effect, const struct ctx_call *call,
                    const struct iovec *parts, size_t count, int64_t moved) {
  if (moved < 0) {
    if (is_outgoing(effect) && !failed_without_reading())
      for (size_t i = 0; i < count; i++)
        ctx_take_as_read(parts[i].iov_base, ctx_min(parts[i].iov_len, INT_MAX));
    return;
  }
  if (ctx_operand(call, effect->extra, 0) & MSG_TRUNC) /* On TCP, the data is thrown away. */
    return;
  for (size_t i = 0, left = (size_t)moved; i < count && left; i++) {
    size_t size = ctx_min(parts[i].iov_len, left);
    if (is_outgoing(effect)) /* Success proves nothing: /dev/null takes any address. */
      ctx_try_load(call, parts[i].iov_base, size);
    else
      ctx_call_stored(call, parts[i].iov_base, size);
    left -= size;
  }
}

static struct iovec single_part(const struct ctx_effect *effect, const struct ctx_call *call) {
  return (struct iovec){ctx_pointer(call, effect->at), ctx_limit(effect, call)};
}

bool ctx_libc_transfer(const struct ctx_effect *effect, struct ctx_call *call) {
  struct iovec part = single_part(effect, call);
  prepare(effect, call, &part, 1);
  return true;
}

void ctx_libc_transfer_after(const struct ctx_effect *effect, struct ctx_call *call) {
  struct iovec part = single_part(effect, call);
  account(effect, call, &part, 1, ctx_result(call));
}

static void prepare_vector(const struct ctx_effect *effect, struct ctx_call *call,
                           const struct iovec *parts, size_t count) {
  if (count <= IOV_MAX && ctx_try_load(call, parts, count * sizeof *parts))
    prepare(effect, call, parts, count);
}

static void account_vector(const struct ctx_effect *effect, const struct ctx_call *call,
                           const struct iovec *parts, size_t count, int64_t moved) {
  if (count <= IOV_MAX && ctx_is_readable(parts, count * sizeof *parts))
    account(effect, call, parts, count, moved);
}

bool ctx_libc_transfer_vector(const struct ctx_effect *effect, struct ctx_call *call) {
  prepare_vector(effect, call, ctx_pointer(call, effect->at), ctx_limit(effect, call));
  return true;
}

void ctx_libc_transfer_vector_after(const struct ctx_effect *effect, struct ctx_call *call) {
  account_vector(effect, call, ctx_pointer(call, effect->at), ctx_limit(effect, call),
                 ctx_result(call));
}

/* A lone msghdr is treated as an mmsghdr whose length is the result. */
static bool peek_message(const struct ctx_effect *effect, const struct ctx_call *call, size_t index,
                         struct mmsghdr *message) {
  const struct mmsghdr *messages = ctx_pointer(call, effect->at);
  return index < ctx_min(ctx_operand(call, effect->count, 1), IOV_MAX) &&
         ctx_peek(message, messages + index,
                  effect->count ? sizeof *message : sizeof message->msg_hdr);
}

bool ctx_libc_message(const struct ctx_effect *effect, struct ctx_call *call) {
  const struct mmsghdr *messages = ctx_pointer(call, effect->at);
  struct mmsghdr message;
  const struct msghdr *header = &message.msg_hdr;
  for (size_t i = 0; peek_message(effect, call, i, &message); i++) {
    ctx_call_load(call, messages + i, sizeof *header);
    prepare_vector(effect, call, header->msg_iov, header->msg_iovlen);
    if (is_outgoing(effect)) {
      ctx_try_load(call, header->msg_name,
                   ctx_min(header->msg_namelen, sizeof(struct sockaddr_storage)));
      if (header->msg_controllen <= INT_MAX)
        ctx_try_load(call, header->msg_control, header->msg_controllen);
    }
  }
  return true;
}

void ctx_libc_message_after(const struct ctx_effect *effect, struct ctx_call *call) {
  int64_t result = ctx_result(call);
  struct mmsghdr message;
  for (int64_t i = 0; (i < result || !i) && peek_message(effect, call, (size_t)i, &message); i++)
    account_vector(effect, call, message.msg_hdr.msg_iov, message.msg_hdr.msg_iovlen,
                   effect->count && result > 0 ? message.msg_len : result);
}

bool ctx_libc_address(const struct ctx_effect *effect, struct ctx_call *call) {
  void *address = ctx_pointer(call, effect->at);
  socklen_t *length = ctx_pointer(call, effect->with);
  if (!address || !ctx_try_load(call, length, sizeof *length))
    return false;
  call->note = *length;
  ctx_call_may_store(call, address, *length);
  return true;
}

/* The length comes back as the address's full size, even if less of it was stored. */
void ctx_libc_address_after(const struct ctx_effect *effect, struct ctx_call *call) {
  const socklen_t *length = ctx_pointer(call, effect->with);
  if (call->note && ctx_result(call) >= 0)
    ctx_call_stored(call, ctx_pointer(call, effect->at), ctx_min(call->note, *length));
}

bool ctx_libc_poll(const struct ctx_effect *effect, struct ctx_call *call) {
  struct pollfd *entries = ctx_pointer(call, effect->at);
  size_t count = ctx_limit(effect, call), size = ctx_product(count, sizeof *entries);
  if (size > INT_MAX || !ctx_is_readable(entries, size))
    return false;
  for (size_t i = 0; i < count; i++)
    ctx_call_load(call, &entries[i], offsetof(struct pollfd, revents));
  ctx_call_may_store(call, entries, size);
  return true;
}

void ctx_libc_poll_after(const struct ctx_effect *effect, struct ctx_call *call) {
  struct pollfd *entries = ctx_pointer(call, effect->at);
  for (size_t i = 0; ctx_result(call) >= 0 && i < ctx_limit(effect, call); i++) {
    if (CTX_WANTS(on_sync) && entries[i].revents)
      ctx_sync_channel(CTXSAN_SYNC_ACQUIRE, entries[i].fd, call->handle);
    ctx_call_stored(call, &entries[i].revents, sizeof entries[i].revents);
  }
}
