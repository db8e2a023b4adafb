// System calls count what their result says, and a bad pointer is still the kernel's to refuse.
// DEFINE: %{check} = %s -o %t && %run %t && %python %S/Inputs/cases.py %t.prof
// RUN: %clang_ctx -O0 -fno-builtin %{check}
// RUN: %clang_ctx -O2 %{check}
// RUN: %clang_ctx -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 %{check}
#include "Inputs/cases.h"
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define FAULTS(call) ((call) == -1 && errno == EFAULT)

int main(void) {
  int ends[2], pair[2], null = open("/dev/null", O_WRONLY);
  if (pipe(ends) || socketpair(AF_UNIX, SOCK_DGRAM, 0, pair))
    return 1;
  struct iovec parts[] = {{a, 3}, {b, 9}}, bad_part = {BAD, 1};
  CASE(10, 0, NOTHING, write(ends[1], a, 10) == 10);
  CASE(0, 10, NOTHING, read(ends[0], a, opaque(100)) == 10);
  CASE(0, 0, NOTHING, write(-1, a, 10) == -1 && errno == EBADF);
  CASE(0, 0, NOTHING, read(-1, a, opaque(10)) == -1 && errno == EBADF);
  CASE(12, 0, NOTHING, writev(ends[1], parts, 2) == 12);
  CASE(0, 7, NOTHING, read(ends[0], a, opaque(7)) == 7);
  CASE(0, 5, NOTHING, readv(ends[0], parts, 2) == 5);
  CASE(16 + 4, 0, PUT(struct iovec, a, b, 4), writev(ends[1], AS(struct iovec, a), 1) == 4);

  struct pollfd *entry = AS(struct pollfd, a);
  CASE(6, 2, PUT(struct pollfd, a, ends[0], POLLIN, 0), poll(entry, opaque(1), 0) == 1);
  CASE(8, 0, FD_SET(ends[0], AS(fd_set, a)), select(ends[0] + 1, AS(fd_set, a), 0, 0, 0) == 1);
  int poller = epoll_create1(0);
  struct epoll_event *event = AS(struct epoll_event, a);
  CASE(sizeof *event, 0, event->events = EPOLLIN,
       !epoll_ctl(poller, EPOLL_CTL_ADD, ends[0], event));

  struct msghdr header = {.msg_iov = parts, .msg_iovlen = 2};
  struct mmsghdr headers[] = {{{.msg_iov = parts, .msg_iovlen = 1}, 0},
                              {{.msg_iov = parts + 1, .msg_iovlen = 1}, 0}};
  CASE(12, 0, NOTHING, sendmsg(pair[0], &header, 0) == 12);
  CASE(0, 0, NOTHING, recv(pair[1], a, opaque(4), MSG_PEEK | MSG_TRUNC) == 12);
  CASE(0, 4, NOTHING, recv(pair[1], a, opaque(4), 0) == 4);
  CASE(5, 0, NOTHING, send(pair[0], a, 5, 0) == 5);
  CASE(0, 5, NOTHING, recvmsg(pair[1], &header, 0) == 5);
  CASE(12, 0, NOTHING, sendmmsg(pair[0], headers, 2, 0) == 2);
  CASE(0, 12, NOTHING, recvmmsg(pair[1], headers, 2, 0, NULL) == 2);
  CASE(4, 2, PUT(socklen_t, b, 100), !getsockname(pair[0], (void *)a, AS(socklen_t, b)));
  CASE(4, 1, PUT(socklen_t, b, 1), !getsockname(pair[0], (void *)a, AS(socklen_t, b)));

  CASE(2, sizeof(struct stat), SET(a, "."), !stat(a, AS(struct stat, b)));
  CASE(8, 0, SET(a, "missing"), stat(a, AS(struct stat, b)) == -1 && errno == ENOENT);
  CASE(7 + 5, 0, (SET(a, "target"), SET(b, "link"), unlink(b)), !symlink(a, b));
  CASE(5, 6, SET(a, "link"), readlink(a, b, opaque(100)) == 6);
  CASE(0, 16, NOTHING, !clock_gettime(CLOCK_MONOTONIC, AS(struct timespec, a)));
  CASE(BUFFER_SIZE, 0, NOTHING, fcntl(null, F_GETLK, a + 64) >= -1);

  CASE(10, 0, NOTHING, syscall(SYS_write, null, (long)a, 10) == 10);
  CASE(0, 9, NOTHING, syscall(SYS_getrandom, a, 9, 0) == 9);
  CASE(4, 0, NOTHING, syscall(SYS_futex, a, 1 /* FUTEX_WAKE */, 1) == 0);
  CASE(0, 0, NOTHING, syscall(SYS_gettid) > 0);

  CASE(0, 0, NOTHING, FAULTS(write(ends[1], BAD, 4)));
  CASE(0, 0, NOTHING, FAULTS(read(ends[0], BAD, 4)));
  CASE(0, 0, NOTHING, FAULTS(writev(ends[1], BAD, 1)) && FAULTS(writev(ends[1], &bad_part, 1)));
  CASE(0, 0, NOTHING, FAULTS(sendmsg(pair[0], BAD, 0)) && FAULTS(poll(BAD, 1, 0)));
  CASE(0, 0, NOTHING, FAULTS(open(BAD, O_RDONLY)) && FAULTS(fstat(null, BAD)));
  CASE(0, 0, NOTHING, FAULTS(getsockname(pair[0], (void *)a, BAD)) && FAULTS(nanosleep(BAD, 0)));
  CASE(0, 0, NOTHING, FAULTS(execve("/bin/true", BAD, BAD)));
  if (getenv("CTXSAN_TEST_CROSS")) // QEMU checks a buffer that the kernel would not read.
    return 0;
  CASE(0, 0, NOTHING, write(null, BAD, 4) == 4);
  CASE(0, 0, errno = EDOM, write(null, BAD, 4) == 4 && errno == EDOM);
}
