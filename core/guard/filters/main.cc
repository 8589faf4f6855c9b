// Prints the guard's seccomp filters as C++ arrays, one for each combination of kernel features.

#include <fcntl.h>
#include <linux/filter.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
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
  void when(std::uint32_t action, int call, scmp_arg_cmp condition) {
    if (call >= 0) require(seccomp_rule_add_array(context_, action, call, 1, &condition));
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
  // No network namespace contains these sockets.
  filter.when(SCMP_ACT_ERRNO(EAFNOSUPPORT), SCMP_SYS(socket), int_equals(0, AF_VSOCK));
}

void print_filter(const char* name, bool judge_reads, bool judge_sends) {
  Filter filter;
  refuse_ways_around(filter);
  const std::uint32_t ask = SCMP_ACT_NOTIFY;
  filter.always(ask, {SCMP_SYS(creat), SCMP_SYS(truncate), SCMP_SYS(mkdir), SCMP_SYS(mkdirat),
                      SCMP_SYS(mknod), SCMP_SYS(mknodat), SCMP_SYS(symlink), SCMP_SYS(symlinkat),
                      SCMP_SYS(link), SCMP_SYS(linkat), SCMP_SYS(rename), SCMP_SYS(renameat),
                      SCMP_SYS(renameat2), SCMP_SYS(unlink), SCMP_SYS(unlinkat), SCMP_SYS(rmdir),
                      SCMP_SYS(bind), SCMP_SYS(connect), SCMP_SYS(execve)});
  filter.when(ask, SCMP_SYS(kill), int_equals(0, 0));
  filter.when(ask, SCMP_SYS(prlimit64), {0, SCMP_CMP_NE, 0, 0});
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
    filter.when(ask, SCMP_SYS(sendto), {4, SCMP_CMP_NE, 0, 0});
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
