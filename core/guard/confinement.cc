#include "guard/confinement.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>

#include "base/error.h"
#include "guard/capabilities.h"
#include "guard/lookup.h"

namespace odh::guard {
namespace {

#include "filters.inc"

constexpr std::uint64_t kFirstRights = (1 << 13) - 1;
constexpr std::uint64_t kRead =
    LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr std::uint64_t kRefer = 1 << 13, kResolveUnix = 1 << 16;
constexpr unsigned kWaitKillable = 1 << 5;

std::span<const sock_filter> filter_for(const Features& features, bool scoped) {
  using Filter = std::span<const sock_filter>;
  // Landlock takes a socket from another run of the scope for one of the host's.
  if (features.landlock_sockets() && !scoped) return features.mounts ? Filter(kPlain) : kReads;
  return features.mounts ? Filter(kSends) : kReadsAndSends;
}

bool is_readable(const Fd& stream) {
  return (::fcntl(stream.get(), F_GETFL) & O_ACCMODE) != O_WRONLY;
}

/// Whether the command could get a descriptor that leads out of the sandbox's mounts to something
/// that it may not read: a file that it was only given to write, or whatever a host socket sends.
bool may_reach_outside(const policy::FileJudge& judge, const Strings& unix_sockets,
                       std::span<const Fd> stdio) {
  return !unix_sockets.empty() || std::ranges::any_of(stdio, [&](const Fd& stream) {
    if (is_readable(stream)) return false;
    const auto path = read_link(path_through(stream.get()));
    return !path || (path->starts_with('/') && !judge.judge(*path, false).read.allowed);
  });
}

}  // namespace

Fd landlock_rules(const Features& features, const policy::FileJudge& judge,
                  const Strings& unix_sockets, std::span<const Fd> stdio) {
  // Each right that Landlock handles costs a search up the path on every open. Truncating is left
  // to the guard, which performs every call that could. Reading is allowed wherever the mounts
  // lead, so the rule matters only if something leads elsewhere.
  const bool confine_reads = may_reach_outside(judge, unix_sockets, stdio);
  const std::uint64_t handled = (confine_reads ? kFirstRights : kFirstRights & ~kRead) |
                                (features.landlock >= 2 ? kRefer : 0) |
                                (features.landlock_sockets() ? kResolveUnix : 0);
  Fd rules(
      static_cast<int>(check(::syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0),
                             "cannot create Landlock rules")));
  const auto allow = [&](int fd, std::uint64_t rights) {
    const landlock_path_beneath_attr rule{rights & handled, fd};
    return ::syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  };
  const auto allow_path = [&](const char* path, std::uint64_t rights) {
    return allow(Fd(::open(path, O_PATH | O_CLOEXEC)).get(), rights);
  };
  check(allow_path("/dev", LANDLOCK_ACCESS_FS_WRITE_FILE), "cannot add a Landlock rule for /dev");
  // A rule that cannot be added only leaves the command with less: a socket may be missing, and
  // pipes need no rule.
  for (const std::string& socket : unix_sockets) allow_path(socket.c_str(), kResolveUnix);
  if (!confine_reads) return rules;
  check(allow_path("/", kRead), "cannot add a Landlock rule for /");
  // These add nothing, but end the search sooner.
  for (const char* nearer : {judge.rules().workspace.c_str(), "/usr"}) allow_path(nearer, kRead);
  for (const Fd& stream : stdio) {
    if (is_readable(stream)) allow(stream.get(), LANDLOCK_ACCESS_FS_READ_FILE);
  }
  return rules;
}

Listener confine_self(const Features& features, bool scoped, int landlock_rules) {
  drop_all_capabilities();
  check(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "cannot forbid new privileges");
  check(::syscall(SYS_landlock_restrict_self, landlock_rules, 0), "cannot apply Landlock rules");
  const std::span<const sock_filter> filter = filter_for(features, scoped);
  const sock_fprog program{static_cast<unsigned short>(filter.size()),
                           const_cast<sock_filter*>(filter.data())};
  const auto install = [&](unsigned flags) {
    return static_cast<int>(::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                      SECCOMP_FILTER_FLAG_NEW_LISTENER | flags, &program));
  };
  if (features.killable) {
    if (const int fd = install(kWaitKillable); fd >= 0) return {fd, true};
  }
  const int fd = install(0);
  if (fd < 0 && errno == EBUSY) {
    throw Error(
        "another sandbox already intercepts this process's system calls. Run odh outside it.");
  }
  return {check(fd, "cannot install the seccomp filter"), false};
}

}  // namespace odh::guard
