#include "common/diagnosis.h"

#include <cctype>
#include <cerrno>

#include "common/paths.h"

namespace odh::sandbox {
namespace {

constexpr std::string_view kContainerFix =
    "odh seems to be in a container or another sandbox, which must let it make namespaces and "
    "mount /proc. For Docker, start the container with: --security-opt seccomp=unconfined "
    "--security-opt apparmor=unconfined --security-opt systempaths=unconfined";

std::string sysctl_fix(const std::string& setting) {
  return "run: echo " + setting +
         " | sudo tee -a /etc/sysctl.d/60-odh.conf && sudo sysctl -p /etc/sysctl.d/60-odh.conf";
}

/// The profile is written for /usr. Each install's copy has its own name, so none replaces another.
std::string apparmor_fix(std::string_view share_dir) {
  std::string name = "odh", prefix;
  for (const char letter : share_dir.substr(0, share_dir.rfind("/share/odh"))) {
    name += std::isalnum(static_cast<unsigned char>(letter)) != 0 ? letter : '-';
    // Each is escaped first for AppArmor's patterns, and then for sed.
    if (std::string_view(R"(\"*?[]{}^)").find(letter) != std::string_view::npos) prefix += R"(\\)";
    if (letter == '\\' || letter == '&' || letter == '|') prefix += '\\';
    prefix += letter;
  }
  const std::string file = "/etc/apparmor.d/" + name;
  return "load odh's AppArmor profile, then restart any odh server: sed " +
         shell_quoted("s|odh-usr \"/usr|" + name + " \"" + prefix + "|") + " " +
         shell_quoted(std::string(share_dir) + "/apparmor/odh") + " | sudo tee " + file +
         " && sudo apparmor_parser -r " + file;
}

std::string what_happened(const sdk::Outcome& trial) {
  if (trial.timed_out) return "a trial sandbox did not finish in time";
  if (!trial.err.empty()) return trial.err.substr(0, trial.err.find('\n'));
  return "a trial sandbox ended with status " + std::to_string(trial.status);
}

sdk::Probe explain_failure(const HostFacts& facts, const std::string& failure,
                           std::string_view share_dir) {
  if (facts.user_namespaces_capped_at_zero) {
    return {false, failure + " (user.max_user_namespaces is 0)",
            sysctl_fix("user.max_user_namespaces=16384")};
  }
  if (facts.unprivileged_clone_off && !facts.root) {
    return {false, failure + " (kernel.unprivileged_userns_clone is 0)",
            sysctl_fix("kernel.unprivileged_userns_clone=1")};
  }
  // A container sees the host's AppArmor setting too, but cannot load a profile.
  if (facts.seccomp_filtered) {
    return {false, failure + " (odh runs under a seccomp filter)", std::string(kContainerFix)};
  }
  if (facts.apparmor_restricts && !facts.root) {
    return {false, failure + " (kernel.apparmor_restrict_unprivileged_userns is 1)",
            apparmor_fix(share_dir)};
  }
  return {false, failure,
          "use Linux 5.15 or later with user namespaces, and not from inside a chroot. A container "
          "must leave /proc unmasked (Docker: --security-opt systempaths=unconfined)"};
}

sdk::Probe verdict(const HostFacts& facts, const sdk::Outcome& trial, std::string_view version,
                   std::string_view share_dir) {
  if (trial.timed_out || trial.status != 0) {
    return explain_failure(facts, what_happened(trial), share_dir);
  }
  if (facts.landlock_abi == -EOPNOTSUPP) {
    return {false, "Landlock is switched off in this kernel",
            "add landlock to the kernel's lsm= boot parameter, and reboot"};
  }
  if (facts.landlock_abi < 1) {
    return {false, "Landlock is not available",
            "use Linux 5.15 or later built with CONFIG_SECURITY_LANDLOCK; a container's seccomp "
            "profile must allow the landlock_* calls"};
  }
  if (!facts.seccomp_notification) {
    return {false, "seccomp notification is not available",
            "use Linux 5.15 or later built with CONFIG_SECCOMP_FILTER"};
  }
  return {true, std::string(version) + ", Landlock ABI " + std::to_string(facts.landlock_abi)};
}

}  // namespace

sdk::Probe diagnose(const HostFacts& facts, const sdk::Outcome& trial, std::string_view version,
                    std::string_view share_dir) {
  sdk::Probe probe = verdict(facts, trial, version, share_dir);
  probe.enforces = {ODH_ENFORCES_WRITES, ODH_ENFORCES_READS, ODH_ENFORCES_NETWORK,
                    ODH_ENFORCES_GUARD};
  return probe;
}

}  // namespace odh::sandbox
