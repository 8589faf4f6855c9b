// Prints the guard's seccomp filters as C++ arrays, one for each combination of kernel features.

#include <fcntl.h>
#include <linux/filter.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <initializer_list>

#include "../syscalls.h"
#include "base/error.h"
#include "base/memory_file.h"

namespace {

class Filter {
 public:
  Filter() : context_(seccomp_init(SCMP_ACT_ALLOW)) {
    // Another architecture's calls would go unjudged.
    require(seccomp_attr_set(context_, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS));
    require(seccomp_attr_set(context_, SCMP_FLTATR_CTL_OPTIMIZE, 2));
  }
  Filter(const Filter&) = delete;
  ~Filter() { seccomp_release(context_); }

  /// Calls that this architecture lacks have negative numbers, and are left out.
  void always(std::uint32_t action, std::initializer_list<int> calls) {
    for (const int call : calls) {
      if (call >= 0) require(seccomp_rule_add(context_, action, call, 0));
    }
  }
  void when(std::uint32_t action, int call, auto... conditions) {
    if (call >= 0)
      require(seccomp_rule_add(context_, action, call, sizeof...(conditions), conditions...));
  }

  void print(const char* name) const {
    const odh::Fd file = odh::memory_file("");
    require(seccomp_export_bpf(context_, file.get()));
    ::lseek(file.get(), 0, SEEK_SET);
    std::printf("constexpr sock_filter %s[] = {\n", name);
    for (sock_filter step; ::read(file.get(), &step, sizeof step) > 0;) {
      std::printf("    {%u, %u, %u, %u},\n", step.code, step.jt, step.jf, step.k);
    }
    std::printf("};\n");
  }

 private:
  static void require(int result) {
    if (result < 0) throw odh::SystemError("libseccomp", -result);
  }
  scmp_filter_ctx context_;
};

scmp_arg_cmp has_flag(unsigned argument, scmp_datum_t flag) {
  return {argument, SCMP_CMP_MASKED_EQ, flag, flag};
}

scmp_arg_cmp not_zero(unsigned argument) {
  return {argument, SCMP_CMP_NE, 0, 0};
}

/// The kernel ignores the upper half of an int argument, so the filter must too.
scmp_arg_cmp int_equals(unsigned argument, scmp_datum_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, 0xffffffff, value};
}

void refuse_ways_around(Filter& filter) {
  // These hide their arguments from seccomp or reach shared kernel state. Programs that find them
  // missing fall back to the older calls.
  filter.always(SCMP_ACT_ERRNO(ENOSYS),
                {SCMP_SYS(io_uring_setup), SCMP_SYS(io_uring_enter), SCMP_SYS(io_uring_register),
                 SCMP_SYS(openat2), SCMP_SYS(clone3), SCMP_SYS(keyctl), SCMP_SYS(add_key),
                 SCMP_SYS(request_key)});
  const std::uint32_t refuse = SCMP_ACT_ERRNO(EPERM);
  filter.always(refuse, {SCMP_SYS(bpf), SCMP_SYS(userfaultfd), SCMP_SYS(syslog),
                         SCMP_SYS(open_by_handle_at)});
  filter.when(refuse, SCMP_SYS(clone), has_flag(0, CLONE_NEWUSER));
  filter.when(refuse, SCMP_SYS(unshare), has_flag(0, CLONE_NEWUSER));
  filter.when(refuse, SCMP_SYS(ioctl), int_equals(1, TIOCSTI));
  filter.when(refuse, SCMP_SYS(ioctl), int_equals(1, TIOCLINUX));
  // btrfs and bcachefs make, copy and remove subvolumes, which are folders, without asking
  // Landlock. These are the requests' types and numbers, whatever the size of their arguments.
  for (const scmp_datum_t request :
       {0x9401, 0x940e, 0x940f, 0x9417, 0x9418, 0x943f, 0xbc10, 0xbc11, 0xbc1d, 0xbc1e}) {
    filter.when(refuse, SCMP_SYS(ioctl), scmp_arg_cmp{1, SCMP_CMP_MASKED_EQ, 0xffff, request});
  }
  constexpr int kIoOfGroup = 2;  // IOPRIO_WHO_PGRP, whose header is not C++.
  // Group 0 is the command's own, which it shares with its caller.
  filter.when(refuse, SCMP_SYS(setpriority), int_equals(0, PRIO_PGRP), int_equals(1, 0));
  filter.when(refuse, SCMP_SYS(ioprio_set), int_equals(0, kIoOfGroup), int_equals(1, 0));
}

/// No network namespace contains some families, such as vsock, and any of them makes the kernel
/// load a module on request.
void refuse_rare_sockets(Filter& filter) {
  const std::uint32_t refuse = SCMP_ACT_ERRNO(EAFNOSUPPORT);
  for (const int call : {SCMP_SYS(socket), SCMP_SYS(socketpair)}) {
    filter.when(refuse, call, scmp_arg_cmp{0, SCMP_CMP_GT, AF_NETLINK, 0});
    for (int family = AF_INET + 1; family < AF_NETLINK; ++family) {
      if (family != AF_INET6) filter.when(refuse, call, int_equals(0, family));
    }
  }
}

void print_filter(const char* name, bool judge_reads, bool judge_sends) {
  Filter filter;
  refuse_ways_around(filter);
  refuse_rare_sockets(filter);
  const std::uint32_t ask = SCMP_ACT_NOTIFY;
  filter.always(ask,
                {SCMP_SYS(creat),     SCMP_SYS(truncate), SCMP_SYS(mkdir),    SCMP_SYS(mkdirat),
                 SCMP_SYS(mknod),     SCMP_SYS(mknodat),  SCMP_SYS(symlink),  SCMP_SYS(symlinkat),
                 SCMP_SYS(link),      SCMP_SYS(linkat),   SCMP_SYS(rename),   SCMP_SYS(renameat),
                 SCMP_SYS(renameat2), SCMP_SYS(unlink),   SCMP_SYS(unlinkat), SCMP_SYS(rmdir),
                 SCMP_SYS(bind),      SCMP_SYS(connect),  SCMP_SYS(execve),   SCMP_SYS(execveat)});
  filter.when(ask, SCMP_SYS(kill), int_equals(0, 0));
  filter.when(ask, SCMP_SYS(prlimit64), not_zero(0));
  filter.always(ask, {SCMP_SYS(flock)});
  for (const int command : {F_OFD_GETLK, F_OFD_SETLK, F_SETLEASE}) {
    filter.when(ask, SCMP_SYS(fcntl), int_equals(1, command));
  }
  filter.when(ask, SCMP_SYS(ioctl), int_equals(1, TIOCSPGRP));
  if (judge_reads) {
    filter.always(ask, {SCMP_SYS(open), SCMP_SYS(openat), SCMP_SYS(chmod), SCMP_SYS(fchmod),
                        SCMP_SYS(fchmodat), SYS_fchmodat2});
  } else {
    for (const int flag : {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC}) {
      filter.when(ask, SCMP_SYS(open), has_flag(1, flag));
      filter.when(ask, SCMP_SYS(openat), has_flag(2, flag));
    }
  }
  if (judge_sends) {
    filter.always(ask, {SCMP_SYS(sendmsg), SCMP_SYS(sendmmsg)});
    filter.when(ask, SCMP_SYS(sendto), not_zero(4));
  }
  filter.print(name);
}

}  // namespace

int main() {
  print_filter("kPlain", false, false);
  print_filter("kReads", true, false);
  print_filter("kSends", false, true);
  print_filter("kReadsAndSends", true, true);
}
