#include "common/trial.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "common/diagnosis.h"

namespace odh::sandbox {
namespace {

/// Whether a numeric sysctl exists and has a one-digit value.
bool sysctl_is(const std::string& name, char digit) {
  const int fd = ::open(("/proc/sys/" + name).c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  char text[2] = {};
  const bool matches = ::read(fd, text, 2) == 2 && text[0] == digit && text[1] == '\n';
  ::close(fd);
  return matches;
}

HostFacts read_host_facts() {
  const long abi =
      ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  const int landlock_abi = abi < 0 ? -errno : static_cast<int>(abi);
  const std::uint32_t action = SECCOMP_RET_USER_NOTIF;
  return {
      .landlock_abi = landlock_abi,
      .seccomp_notification = ::syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0,
      .seccomp_filtered = ::prctl(PR_GET_SECCOMP) == SECCOMP_MODE_FILTER,
      .root = ::geteuid() == 0,
      .user_namespaces_capped_at_zero = sysctl_is("user/max_user_namespaces", '0'),
      .unprivileged_clone_off = sysctl_is("kernel/unprivileged_userns_clone", '0'),
      .apparmor_restricts = sysctl_is("kernel/apparmor_restrict_unprivileged_userns", '1'),
  };
}

}  // namespace

sdk::SandboxRequest trial_request() {
  return {.paths = {{"/", sdk::Access::read}},
          .argv = {"/bin/sh", "-c", ":"},
          .uid = ::geteuid(),
          .gid = ::getegid()};
}

sdk::Probe run_trial(const sdk::Host& host, sdk::LaunchPlan plan, std::string_view version) {
  plan.files.emplace(plan.files.begin());  // Stands in for the channel at descriptor 3.
  const sdk::Outcome trial = host.run({plan.argv, plan.env, plan.files});
  return diagnose(read_host_facts(), trial, version, host.share_dir());
}

}  // namespace odh::sandbox
