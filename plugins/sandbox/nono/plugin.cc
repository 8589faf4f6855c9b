#include <algorithm>
#include <filesystem>

#include "common/settings_text.h"
#include "common/tool.h"

namespace odh::sandbox {
namespace {

namespace fs = std::filesystem;
using sdk::Access;

/// Landlock only grants. So a folder that holds a stricter rule is granted entry by entry, around
/// that rule. The workspace is granted whole, or nothing could be made in it.
class Grants {
 public:
  explicit Grants(const sdk::SandboxRequest& request) : rules_(without_temp(request.paths)) {
    std::erase_if(rules_, [&](const sdk::PathRule& rule) {
      // nono denies all of ~/.ssh, and does not start if a grant overlaps that.
      return rule.kind == sdk::Kind::link || rule.path.ends_with("/.ssh/known_hosts") ||
             (!request.workspace.empty() && is_below(rule.path, request.workspace));
    });
    for (const sdk::PathRule& rule : rules_) {
      if (rule.access != Access::hidden)
        grant(rule.path, rule.access, rule.kind == sdk::Kind::folder);
    }
  }

  std::string json() const {
    return R"({"allow":)" + json_strings(allow_) + R"(,"read":)" + json_strings(read_) +
           R"(,"allow_file":)" + json_strings(allow_file_) + R"(,"read_file":)" +
           json_strings(read_file_) + "}";
  }

 private:
  static constexpr const char* kSpecial = "*?[$";

  void grant(const std::string& path, Access access, bool is_folder) {
    const auto stricter = [&](const sdk::PathRule& it) {
      return it.access < access && is_below(it.path, path);
    };
    if (std::ranges::none_of(rules_, stricter)) {
      const bool writes = access == Access::write;
      (is_folder ? (writes ? allow_ : read_) : (writes ? allow_file_ : read_file_))
          .push_back(literal(path, kSpecial, "nono"));
      return;
    }
    std::error_code unlistable;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, unlistable)) {
      // nono would grant a link's target, wherever that is.
      const std::string child = entry.path().string();
      if (!entry.is_symlink() && child.find_first_of(kSpecial) == std::string::npos &&
          std::ranges::count(rules_, child, &sdk::PathRule::path) == 0) {
        grant(child, access, entry.is_directory());
      }
    }
  }

  std::vector<sdk::PathRule> rules_;
  sdk::Strings allow_, read_, allow_file_, read_file_;
};

std::string network_for(const sdk::SandboxRequest& request) {
  // To nono, an empty allow_domain means an open network.
  if (request.domains.empty()) return R"({"block":true})";
  return R"({"allow_domain":)" + json_strings(request.domains) + R"(,"deny_domain":)" +
         json_strings(request.denied_domains) + R"(,"upstream_proxy":"127.0.0.1:)" +
         std::to_string(request.proxy_port) + "\"}";
}

std::string settings_for(const sdk::SandboxRequest& request) {
  return R"({"meta":{"name":"odh"},"workdir":{"access":"none"},"linux":{"af_unix_mediation":"pathname"},)"
         R"("security":{"signal_mode":"allow_same_sandbox","ipc_mode":"full"},"filesystem":)" +
         Grants(request).json() + R"(,"network":)" + network_for(request) + "}";
}

class Nono {
 public:
  static constexpr std::string_view name = "nono", version = ODH_VERSION;
  static constexpr std::string_view description = "The nono sandbox, on Landlock";
  static constexpr int priority = 40;

  Nono(sdk::Host host, std::string_view config)
      : tool_(host, config, {"nono", "install it from github.com/nolabs-ai/nono", {}, true}) {}

  sdk::Probe probe() const {
    const auto vet = [&] {
      const std::string banner = tool_.ask("--version");
      return banner.substr(0, banner.find('\n'));
    };
    return tool_.probe(
        vet, [&](auto& request) { return plan(request); },
        {ODH_ENFORCES_WRITES, ODH_ENFORCES_READS, ODH_ENFORCES_NETWORK, ODH_ENFORCES_UNIX_SOCKETS});
  }

  sdk::LaunchPlan plan(const sdk::SandboxRequest& request) const {
    sdk::LaunchPlan plan{
        {tool_.path(), "run", "-s", "-p", tool_.settings_file(request), "--", request.shell, "-c",
         request.command},
        {"NONO_NO_UPDATE_CHECK=1", "NONO_NO_PACK_UPDATE_HINTS=1", "NONO_NO_SAVE_PROMPT=1"}};
    // A user's profile may be a pack, such as "opencode", which nono must stay free to fetch.
    if (!tool_.has_profile()) {
      plan.argv.insert(plan.argv.begin() + 3, {"--no-diagnostics", "--no-audit"});
      plan.env.emplace_back("NONO_NO_MIGRATE=1");
    }
    // nono's proxy comes first, and wants the token that it puts in these.
    plan.kept_variables = proxy_variables();
    return tool_.finish(std::move(plan), request, settings_for);
  }

 private:
  Tool tool_;
};

}  // namespace
}  // namespace odh::sandbox

ODH_PLUGIN(odh::sandbox::Nono, odh::sdk::SandboxInterface)
