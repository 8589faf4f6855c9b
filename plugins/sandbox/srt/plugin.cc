#include <array>
#include <filesystem>
#include <sstream>

#include "common/json_object.h"
#include "common/settings_text.h"
#include "common/system.h"
#include "common/tool.h"

namespace odh::sandbox {
namespace {

using sdk::Access;

/// srt drops a write rule that looks like a glob, unless it is marked as literal.
std::string entry_for(const std::string& path) {
  if (path.find_first_of("*?[]") == std::string::npos) return json_string(path);
  return R"({"literal":true,"path":)" + json_string(path) + "}";
}

std::string settings_for(const sdk::SandboxRequest& request) {
  sdk::Strings allow_read, allow_write, deny_read, deny_write;
  if (access_around(request.paths, "/.") == Access::hidden) deny_read.push_back(entry_for("/"));
  for (const sdk::PathRule& rule : request.paths) {
    const Access around = access_around(request.paths, rule.path);
    if (rule.access == Access::write) {
      allow_write.push_back(entry_for(rule.path));
    } else if (rule.access == Access::hidden) {
      if (around != Access::hidden) deny_read.push_back(entry_for(rule.path));
    } else {
      (around == Access::write ? deny_write : allow_read).push_back(entry_for(rule.path));
    }
  }
  // With both ports set, srt filters nothing itself.
  const std::string port = std::to_string(request.proxy_port);
  return R"({"network":{"allowedDomains":[],"deniedDomains":[],"httpProxyPort":)" + port +
         R"(,"socksProxyPort":)" + port + R"(},"filesystem":{"denyRead":)" + json_array(deny_read) +
         R"(,"allowRead":)" + json_array(allow_read) + R"(,"allowWrite":)" +
         json_array(allow_write) + R"(,"denyWrite":)" + json_array(deny_write) + "}}";
}

class Srt {
 public:
  static constexpr std::string_view name = "srt", version = ODH_VERSION;
  static constexpr std::string_view description = "Anthropic's sandbox runtime";
  static constexpr int priority = 20;

  Srt(sdk::Host host, std::string_view config)
      : tool_(host, config,
              {"srt",
               "install it with: npm install -g @anthropic-ai/sandbox-runtime@0.0.84 (it needs "
               "bubblewrap, socat and ripgrep)",
               {"node", "bwrap", "socat", "rg", "bash"}}) {}

  sdk::Probe probe() const {
    std::string inside;
    sdk::Probe found = tool_.probe(
        [&] { return vet(); }, [&](auto& request) { return plan(request); },
        {ODH_ENFORCES_WRITES, ODH_ENFORCES_READS, ODH_ENFORCES_NETWORK,
         ODH_ENFORCES_WORKSPACE_SECRETS, ODH_ENFORCES_WORKSPACE_DENIALS, ODH_ENFORCES_DENY_BINARIES,
         ODH_ENFORCES_DOMAIN_PORTS, ODH_ENFORCES_UNLISTED_DOMAINS},
        &inside);
    // Without its seccomp helper, srt runs all the same.
    if (inside.find("without Unix sockets") != std::string::npos)
      found.enforces.emplace_back(ODH_ENFORCES_UNIX_SOCKETS);
    if (found.detail.find("apply-seccomp: No such file") != std::string::npos)
      found.fix = "set SRT_PATH to srt's own dist/cli.js, and not to a script that starts it";
    return found;
  }

  sdk::LaunchPlan plan(const sdk::SandboxRequest& request) const {
    sdk::LaunchPlan plan{{tool_.path(), "-s", tool_.settings_file(request), "-c", request.command}};
    if (!kOnMacOs) plan.inner_proxy_port = 3128;
    // srt's sockets go in the private folder, whose full path may be too long for one.
    // With a file called .claude there, it needs no folder in TMPDIR, which a relative one breaks.
    if (!tool_.has_profile()) {
      plan.env = {"TMPDIR=."};
      plan.private_files = {{".claude", ""}};
    }
    sdk::SandboxRequest widened = request;
    widened.paths.push_back({helper_folder(), Access::read});
    return tool_.finish(std::move(plan), widened, settings_for);
  }

 private:
  /// srt starts its seccomp helper inside the sandbox. The program is the package's dist/cli.js.
  std::string helper_folder() const {
    return std::filesystem::canonical(tool_.path()).parent_path().parent_path().string() +
           "/vendor/seccomp";
  }

  /// An older srt ignores the keys that it does not know, and some call themselves 1.0.0.
  std::string vet() const {
    std::string number;
    std::istringstream(tool_.ask("--version")) >> number;
    std::array<int, 3> parts{};
    char dot = 0;
    std::istringstream(number) >> parts[0] >> dot >> parts[1] >> dot >> parts[2];
    if (!tool_.has_profile() && (parts < std::array{0, 0, 84} || number == "1.0.0")) {
      throw std::runtime_error("srt gives its version as \"" + number + "\", not 0.0.84 or later");
    }
    return "srt " + number;
  }

  Tool tool_;
};

}  // namespace
}  // namespace odh::sandbox

ODH_PLUGIN(odh::sandbox::Srt, odh::sdk::SandboxInterface)
