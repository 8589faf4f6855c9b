#include "runs/command_environment.h"

#include <algorithm>

#include "base/number.h"
#include "base/path.h"
#include "base/user.h"
#include "config/variable_names.h"
#include "egress/rules.h"
#include "policy/git_quoting.h"
#include "resolve/defaults.h"
#include "runs/quoting.h"

namespace odh::runs {
namespace {

bool is_whitelisted(const config::Entries& whitelist, std::string_view name, System system) {
  return std::ranges::any_of(whitelist, [&](const config::Entry& entry) {
    return config::covers_variable(entry.value, name, system);
  });
}

/// With it, a command could have the agent's server start a program outside the sandbox.
bool is_agents_password(std::string_view name) {
  return contains({"opencode_server_password", "opencode_password"}, to_lower(name));
}

bool agent_is_allowed(const resolve::Inputs& inputs, const resolve::FilePolicy& files) {
  const std::string agent = inputs.env.get("SSH_AUTH_SOCK");
  return !agent.empty() && std::ranges::any_of(files.unix_sockets, [&](const std::string& allowed) {
    return is_within(resolve_path(agent).real, allowed);
  });
}

void append(Environment& env, const std::string& name, const std::string& words) {
  const std::string before = env.get(name);
  env.set(name, before.empty() ? words : before + " " + words);
}

void add_git_setting(Environment& env, const std::string& key, const std::string& value) {
  const std::int64_t count = parse_integer(env.get("GIT_CONFIG_COUNT")).value_or(0);
  env.set("GIT_CONFIG_KEY_" + std::to_string(count), key);
  env.set("GIT_CONFIG_VALUE_" + std::to_string(count), value);
  env.set("GIT_CONFIG_COUNT", std::to_string(count + 1));
}

/// A program that takes ssh through the proxy. macOS has nc, and Git for Windows has connect.
std::string ssh_tunnel(const std::string& libexec, const std::string& port) {
  if (kSystem == System::macos) return "/usr/bin/nc -X connect -x 127.0.0.1:" + port;
  if (kSystem == System::windows) return "connect -H 127.0.0.1:" + port;
  return ssh_word(libexec + "/odh-guard") + " tunnel " + port;
}

std::string git_overlay_file(const std::string& folder, std::size_t number) {
  return folder + "/.odh-git-" + std::to_string(number);
}

void add_proxy(Environment& env, const resolve::Inputs& inputs, const Surroundings& surroundings) {
  const std::string port = std::to_string(surroundings.proxy_port);
  // The sandbox has a loopback of its own, unless all of the host's is listed.
  const bool own_loopback =
      !surroundings.loopback_by_proxy && !egress::lists_whole_loopback(inputs.settings);
  const auto set_both_cases = [&](const std::string& name, const std::string& value) {
    env.set(name, value);
    env.set(to_lower(name), value);
  };
  for (const char* name : {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"}) {
    set_both_cases(name, "http://127.0.0.1:" + port);
  }
  set_both_cases("NO_PROXY", own_loopback ? "localhost,.localhost,127.0.0.1,::1,0.0.0.0" : "");

  const std::string libexec = Install::current().libexec_dir();
  env.set("NODE_USE_ENV_PROXY", "1");
  append(env, "NODE_OPTIONS", "--require " + node_word(libexec + "/node-proxy.cjs"));
  append(env, "JAVA_TOOL_OPTIONS",
         "-Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=" + port +
             " -Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort=" + port +
             " -Daether.connector.http.useSystemProperties=true" +
             (own_loopback ? "" : " -Dhttp.nonProxyHosts="));
  // ssh rejects the system's config, whose owner it cannot recognise from in here.
  env.set("GIT_SSH_COMMAND",
          "ssh -F /dev/null -o 'UserKnownHostsFile=\"${HOME}/.ssh/known_hosts\"' -o " +
              shell_quote("ProxyCommand=" + ssh_tunnel(libexec, port) + " %h %p"));
}

}  // namespace

std::map<std::string, std::string> git_overlay_files(const resolve::FilePolicy& files,
                                                     const std::string& folder) {
  std::map<std::string, std::string> contents;
  for (std::size_t n = 0; n < files.git_overlays.size(); ++n) {
    const resolve::GitOverlay& overlay = files.git_overlays[n];
    const std::string excludes = git_overlay_file(folder, n) + "-excludes";
    contents[excludes] = overlay.excludes;
    // A cover can have a tracked file's size and time, but not its inode.
    contents[git_overlay_file(folder, n)] =
        "[core]\nexcludesFile = " + policy::git_quoted(excludes) + "\n" +
        (overlay.hides_tracked ? "checkStat = minimal\ntrustCtime = false\n" : "");
  }
  return contents;
}

Environment whitelisted(const Environment& env, const config::Sandbox& settings) {
  Environment kept({}, env.system());
  for (const auto& [name, value] : env) {
    if (is_whitelisted(settings.env_whitelist, name, env.system()) && !is_agents_password(name))
      kept.set(name, value);
  }
  return kept;
}

Strings command_environment(const resolve::Inputs& inputs, const resolve::FilePolicy& files,
                            const Surroundings& surroundings) {
  Environment env = whitelisted(inputs.env, inputs.settings);
  for (const std::string& name : resolve::defaults().temp_variables) {
    const std::string temp = env.get(name);
    if (temp.empty() || files.judge.judge(resolve_path(temp).real, true).write.allowed) continue;
    const std::string& usual = resolve::defaults().temp.front();
    env.set(name, usual.starts_with('~') ? inputs.locations.home + usual.substr(1) : usual);
  }
  if (agent_is_allowed(inputs, files)) env.set("SSH_AUTH_SOCK", inputs.env.get("SSH_AUTH_SOCK"));
  for (const auto& [name, value] : inputs.declared) {
    if (!is_agents_password(name)) env.set(name, value);
  }
  add_proxy(env, inputs, surroundings);
  // Root has no say over owners in here, and tar would fail on the attempt.
  if (is_superuser()) append(env, "TAR_OPTIONS", "--no-same-owner");

  // A background gc would be killed with the run, and leave its locks behind.
  add_git_setting(env, "gc.autoDetach", "false");
  for (std::size_t n = 0; n < files.git_overlays.size(); ++n) {
    add_git_setting(env, "includeIf.gitdir:" + files.git_overlays[n].git_dir_pattern + ".path",
                    git_overlay_file(surroundings.git_folder, n));
  }
  return env.entries();
}

std::vector<Denial> ssh_lacks(const resolve::Inputs& inputs, const resolve::FilePolicy& files) {
  if (agent_is_allowed(inputs, files)) return {};
  const std::string agent = inputs.env.get("SSH_AUTH_SOCK");
  return {{"socket", agent.empty() ? "an ssh-agent" : agent,
           "ssh's keys are hidden, and the ssh-agent's socket is out of reach (default)",
           agent.empty() ? "Start an ssh-agent, and add its socket to sandbox.allow_unix_sockets "
                           "in odh's config."
                         : "Add " + agent + " to sandbox.allow_unix_sockets in odh's config."}};
}

}  // namespace odh::runs
