#include "runs/needs.h"

#include <odh/sandbox.h>

#include <algorithm>

#include "base/path.h"
#include "config/host_pattern.h"
#include "config/srt_settings.h"

namespace odh::runs {
namespace {

using Needs = std::vector<Need>;
using enum Need::Kind;

/// Whether text that says where a rule is from names the `waived` file, if there is one.
bool is_from(const std::string& text, const std::string& waived) {
  return !waived.empty() && text.find(waived) != std::string::npos;
}

void add_settings(Needs& needs, const config::Sandbox& settings, const std::string& waived) {
  const auto written = [&](const char* name, const std::string& key,
                           const config::Entries& entries) {
    const auto first = std::ranges::find_if(entries, [&](const config::Entry& it) {
      return !is_from(it.origin, waived) && !it.origin.starts_with("default") &&
             !it.value.starts_with('!');
    });
    if (first == entries.end()) return;
    needs.push_back({name, "sandbox." + key + " \"" + first->value + "\" (" + first->origin + ")"});
  };
  const auto set = [&](const char* name, const std::string& key, bool is_set) {
    if (is_set) needs.push_back({name, "sandbox." + key});
  };
  written(ODH_ENFORCES_WRITES, "allow_write", settings.allow_write);
  written(ODH_ENFORCES_WRITES, "deny_write", settings.deny_write);
  written(ODH_ENFORCES_READS, "allow_read", settings.allow_read);
  written(ODH_ENFORCES_READS, "deny_read", settings.deny_read);
  written(ODH_ENFORCES_NETWORK, "domains", settings.domains);
  written(ODH_ENFORCES_NETWORK, "deny_domains", settings.deny_domains);
  set(ODH_ENFORCES_NETWORK, "domains, which is empty", settings.domains.empty() && waived.empty());
  written(ODH_ENFORCES_DENY_WORKSPACE_PATTERNS, "deny_workspace_patterns",
          settings.deny_workspace_patterns);
  written(ODH_ENFORCES_DENY_BINARIES, "deny_binaries", settings.deny_binaries);
  written(ODH_ENFORCES_ALLOW_UNIX_SOCKETS, "allow_unix_sockets", settings.allow_unix_sockets);
  config::Entries with_ports = settings.domains;
  std::erase_if(with_ports,
                [](auto& it) { return config::parse_host_pattern(it.value).port == 0; });
  written(ODH_ENFORCES_DOMAIN_PORTS, "domains", with_ports);
  set(ODH_ENFORCES_UNLISTED_DOMAINS, "unlisted_domains", settings.ask_unlisted_domains);
  set(ODH_ENFORCES_HOST_PORTS, "host_ports", !settings.host_ports.empty());
  set(ODH_ENFORCES_EXPOSE_PORTS, "expose_ports", !settings.expose_ports.empty());
  set(ODH_ENFORCES_LIMITS, "limits.memory_mb", settings.limits.memory_mb != 0);
  set(ODH_ENFORCES_LIMITS, "limits.processes", settings.limits.processes != 0);
}

/// Whether a command could make a path that is missing, if nothing but the tree stood in its way.
bool could_be_made(std::string path, const resolve::FilePolicy& files) {
  for (; !is_root(path); path = parent_of(path)) {
    if (files.private_folders.contains(path)) return false;
    if (file_type(path) != FileType::missing) break;
  }
  return files.judge.judge(path, true).write.allowed;
}

/// The denials that no naming of a backend waives, in the places where they are hard to keep.
void add_denials(Needs& needs, const resolve::Inputs& inputs, const resolve::FilePolicy& files,
                 const std::string& waived) {
  const policy::FileRules& rules = files.judge.rules();
  const bool holds_home = is_within(resolve_path(inputs.locations.home).real, inputs.workspace);
  for (const policy::PathEntry& entry : rules.paths) {
    if (entry.effect < policy::Effect::deny_write) continue;
    const std::string& rule = rules.reasons[entry.reason].rule;
    const bool written = !is_from(rule, waived) && rule.starts_with("sandbox.") &&
                         rule.find("\" (default: ") == std::string::npos;
    const bool inside = is_within(entry.path, inputs.workspace);
    if (!written && !entry.locked && !(holds_home && inside)) continue;
    const char* name = inside ? ODH_ENFORCES_WORKSPACE_DENIALS : nullptr;
    if (file_type(entry.path) == FileType::missing) {
      const bool matters = (written || entry.locked) && could_be_made(entry.path, files);
      name = matters ? ODH_ENFORCES_ABSENT_PATHS : nullptr;
    }
    if (name == nullptr || std::ranges::count(needs, name, &Need::name) != 0) continue;
    needs.push_back({name, rule + ", at " + entry.path, written ? firm : basic_default});
  }
}

}  // namespace

Needs needs_of(const resolve::Inputs& inputs, const resolve::FilePolicy& files,
               const protocol::Request& request, bool with_profile) {
  Needs needs = {
      {ODH_ENFORCES_WRITES, "confined writes (default)", basic_default},
      {ODH_ENFORCES_READS, "the hidden home folder and credentials (default)", basic_default},
      {ODH_ENFORCES_NETWORK, "the network rules (default)", basic_default},
      {ODH_ENFORCES_UNIX_SOCKETS, "the ban on the host's Unix sockets (default)", basic_default},
      {ODH_ENFORCES_WORKSPACE_SECRETS, "hidden .env files in the workspace (default)",
       workspace_default},
      {ODH_ENFORCES_WORKSPACE_PROTECTION,
       "read-only git hooks and agents' settings, present or not (default)", workspace_default},
  };
  // srt's own file is a profile too, and the one that the user names takes its place.
  const std::string& imported = inputs.config.imported;
  const std::string waived =
      with_profile && imported == config::srt_settings_file(inputs.locations.home) ? imported : "";
  add_settings(needs, inputs.settings, waived);
  add_denials(needs, inputs, files, waived);
  if (!request.scope.empty()) {
    // An agent's scope is odh's idea, and confines nothing.
    needs.push_back(request.of_agent ? Need{ODH_ENFORCES_SCOPE,
                                            "keeping an agent's background processes (default)",
                                            workspace_default}
                                     : Need{ODH_ENFORCES_SCOPE, "--scope"});
  }
  return needs;
}

}  // namespace odh::runs
