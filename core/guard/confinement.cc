#include "guard/confinement.h"

#include <fcntl.h>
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
constexpr std::uint64_t kRefer = 1 << 13, kResolveUnix = 1 << 16, kScopeSignals = 1 << 1;
constexpr unsigned kWaitKillable = 1 << 5;

std::span<const sock_filter> filter_for(bool judge_reads, bool judge_sends) {
  using Filter = std::span<const sock_filter>;
  if (judge_sends) return judge_reads ? Filter(kReadsAndSends) : kSends;
  return judge_reads ? Filter(kReads) : kPlain;
}

bool is_readable(const Fd& stream) {
  return (::fcntl(stream.get(), F_GETFL) & O_ACCMODE) != O_WRONLY;
}

/// Whether a stream is a file that the command was given to write, and may not read. Opening it
/// again through /proc leads past the sandbox's mounts.
bool has_secret_output(const policy::FileJudge& judge, std::span<const Fd> stdio) {
  return std::ranges::any_of(stdio, [&](const Fd& stream) {
    if (is_readable(stream)) return false;
    const auto path = read_link(path_through(stream.get()));
    return !path || (path->starts_with('/') && !judge.judge(*path, false).read.allowed);
  });
}

Fd landlock_rules(const Context& context, std::span<const Fd> stdio, bool secret_output) {
  // Each right that Landlock handles costs a search up the path on every open. Truncating is left
  // to the guard, which performs every call that could. Reading is allowed wherever the mounts
  // lead, so the rule matters only if something leads elsewhere, as what a host socket sends may.
  const Features& features = context.features;
  const bool confine_reads = secret_output || !context.spec.unix_sockets.empty();
  const std::uint64_t handled = (confine_reads ? kFirstRights : kFirstRights & ~kRead) |
                                (features.landlock >= 2 ? kRefer : 0) |
                                (features.landlock_sockets() ? kResolveUnix : 0);
  // A terminal in asynchronous mode would carry any signal to the caller's whole process group.
  const std::uint64_t attributes[] = {handled, 0, features.landlock >= 6 ? kScopeSignals : 0};
  Fd rules(static_cast<int>(
      check(::syscall(SYS_landlock_create_ruleset, attributes, sizeof attributes, 0),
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
  for (const std::string& socket : context.spec.unix_sockets)
    allow_path(socket.c_str(), kResolveUnix);
  if (!confine_reads) return rules;
  check(allow_path("/", kRead), "cannot add a Landlock rule for /");
  // These end the search sooner. But the folders are the host's too, so the rules hold out there.
  for (const char* nearer : {context.judge.rules().workspace.c_str(), "/usr"}) {
    if (!secret_output) allow_path(nearer, kRead);
  }
  for (const Fd& stream : stdio) {
    if (is_readable(stream)) allow(stream.get(), LANDLOCK_ACCESS_FS_READ_FILE);
  }
  return rules;
}

}  // namespace

Confinement::Confinement(const Context& context, std::span<const Fd> stdio)
    : killable_(context.features.killable) {
  const bool secret_output = has_secret_output(context.judge, stdio);
  rules_ = landlock_rules(context, stdio, secret_output);
  // If the sandbox's root is the host's own, Landlock cannot tell inside from outside.
  const bool judge_reads =
      !context.features.mounts || (secret_output && context.judge.judge("/", true).read.allowed);
  // Landlock takes a socket from another run of the scope for one of the host's.
  filter_ = filter_for(judge_reads, !context.features.landlock_sockets() || context.spec.scoped);
}

Listener Confinement::apply() const {
  drop_all_capabilities();
  check(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "cannot forbid new privileges");
  check(::syscall(SYS_landlock_restrict_self, rules_.get(), 0), "cannot apply Landlock rules");
  const sock_fprog program{static_cast<unsigned short>(filter_.size()),
                           const_cast<sock_filter*>(filter_.data())};
  const auto install = [&](unsigned flags) {
    return static_cast<int>(::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                      SECCOMP_FILTER_FLAG_NEW_LISTENER | flags, &program));
  };
  if (killable_) {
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
