#include "seatbelt/profile.h"

#include <map>
#include <set>

#include "common/settings_text.h"

namespace odh::sandbox {
namespace {

using sdk::Access;
using Paths = std::set<std::string>;

constexpr const char* kFile = "profile.sb";

// kern.procargs2 gives away other processes' environments. So sysctls are named, and process-info,
// which `deny default` leaves open, is denied. The shim lists processes to signal its own.
// No service here starts programs, opens the keychain or looks up host names.
constexpr const char* kBasics = R"((version 1)
(deny default)
(allow process-fork)
(allow signal (target same-sandbox))
(deny process-info*)
(allow process-info* (target same-sandbox))
(allow process-info-listpids)
(allow ipc-posix-sem ipc-posix-shm)
(allow iokit-open (iokit-user-client-class "RootDomainUserClient"))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name-prefix "kern.max") (sysctl-name "kern.argmax") (sysctl-name "kern.hostname")
  (sysctl-name "kern.ngroups") (sysctl-name "kern.usrstack64") (sysctl-name "kern.version")
  (sysctl-name "sysctl.proc_translated") (sysctl-name "vm.loadavg"))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.logd") (global-name "com.apple.system.notification_center"))
(allow file-read* (literal "/") (subpath "/private/var/select"))
(allow file-read-metadata
  (literal "/tmp") (literal "/var") (literal "/etc") (literal "/private") (literal "/private/var"))
)";

// The extension marks the pseudo-terminals that were made inside, so the user's others stay shut.
constexpr const char* kDevices = R"((deny file-read* file-write* (subpath "/dev"))
(allow pseudo-tty)
(allow file-read-metadata (subpath "/dev"))
(allow file-read* file-write* file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/random") (literal "/dev/urandom")
  (literal "/dev/tty") (literal "/dev/ptmx") (subpath "/dev/fd")
  (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
)";

void add_ancestors(Paths& paths, std::string path) {
  for (auto slash = path.rfind('/'); slash != 0 && slash != std::string::npos;
       slash = path.rfind('/')) {
    path.resize(slash);
    paths.insert(path);
  }
}

/// The last rule that matches wins, so the order of the calls matters.
struct Profile {
  void add(const std::string& verdict, const std::string& filter, const std::string& path) {
    const auto [entry, is_new] = names.try_emplace(path, "P" + std::to_string(names.size()));
    if (is_new) parameters.insert(parameters.end(), {"-D", entry->second + "=" + path});
    text += "(" + verdict + " (" + filter + " (param \"" + entry->second + "\")))\n";
  }

  void add(const sdk::PathRule& rule) {
    if (rule.kind == sdk::Kind::link) {
      add("allow file-read-metadata", "literal", rule.path);
      return;
    }
    if (!rule.source.empty()) {
      throw std::runtime_error("Seatbelt cannot show " + rule.source + " at " + rule.path +
                               ". Use another backend.");
    }
    const std::string filter = rule.kind == sdk::Kind::folder ? "subpath" : "literal";
    const auto verdict = [&](Access needed) { return rule.access >= needed ? "allow" : "deny"; };
    add(verdict(Access::read) + std::string(" file-read* process-exec"), filter, rule.path);
    add(verdict(Access::write) + std::string(" file-write*"), filter, rule.path);
  }

  std::string text = kBasics;
  sdk::Strings parameters;
  std::map<std::string, std::string> names;
};

/// The folders that must be looked up on the way to what is granted.
Paths passages(const std::vector<sdk::PathRule>& rules) {
  Paths paths;
  for (const sdk::PathRule& rule : rules) {
    if (rule.access != Access::hidden) add_ancestors(paths, rule.path);
  }
  return paths;
}

/// Rules match names. Renaming a folder would take a denied path out from under its rule, and a
/// link in the place of a granted one would mislead the next run.
Paths pins(const std::vector<sdk::PathRule>& rules) {
  Paths paths;
  for (const sdk::PathRule& rule : rules) {
    if (rule.access != Access::write && access_around(rules, rule.path) != Access::write) continue;
    paths.insert(rule.path);
    add_ancestors(paths, rule.path);
  }
  return paths;
}

}  // namespace

sdk::LaunchPlan seatbelt_plan(const sdk::SandboxRequest& request) {
  Profile profile;
  // A rule for "/" must not open the devices, while one that names a device must.
  auto rule = request.paths.begin();
  if (rule != request.paths.end() && rule->path == "/") profile.add(*rule++);
  profile.text += kDevices;
  if (!request.terminal.empty())
    profile.add("allow file-read* file-write* file-ioctl", "literal", request.terminal);
  for (; rule != request.paths.end(); ++rule) profile.add(*rule);
  for (const std::string& path : passages(request.paths))
    profile.add("allow file-read-metadata", "literal", path);
  for (const std::string& path : pins(request.paths))
    profile.add("deny file-write-unlink file-write-create", "literal", path);
  if (request.proxy_port != 0) {
    profile.text +=
        "(allow network-outbound (remote ip \"localhost:" + std::to_string(request.proxy_port) +
        "\"))\n";
  }

  sdk::LaunchPlan plan{{"/usr/bin/sandbox-exec", "-f", request.private_folder + "/" + kFile}};
  plan.argv.insert(plan.argv.end(), profile.parameters.begin(), profile.parameters.end());
  plan.argv.emplace_back("--");
  plan.argv.insert(plan.argv.end(), request.argv.begin(), request.argv.end());
  plan.private_files = {{kFile, std::move(profile.text)}};
  return plan;
}

}  // namespace odh::sandbox
