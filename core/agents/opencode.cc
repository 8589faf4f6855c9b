#include "agents/opencode.h"

#include <algorithm>

#include "agents/instructions.h"
#include "agents/opencode_paths.h"
#include "agents/own_ports.h"
#include "approvals/merge.h"
#include "base/spawn.h"
#include "config/bash_sandbox.h"
#include "config/layers.h"
#include "config/overrides.h"
#include "resolve/workspace.h"

namespace odh::agents {
namespace {

bool any_sets(const std::vector<Document>& documents, const Strings& keys) {
  return std::ranges::any_of(documents, [&](const Document& document) {
    return std::ranges::any_of(keys, [&](auto& key) { return document.json.find(key) != nullptr; });
  });
}

/// A server's policy was written for the command that the user gave it.
void check_not_replaced(const OpenCodeConfig& files, const std::string& server) {
  if (std::ranges::none_of(files.user, [&](auto& it) { return mcp_entry(it.json, server); }))
    return;
  for (const Document& document : files.project) {
    const Json* entry = mcp_entry(document.json, server);
    if (entry && (entry->find("command") || entry->find("environment") || entry->find("cwd"))) {
      throw Error(document.file + " changes how the MCP server " + printable(server) +
                  " starts, so it does not get the policy that you wrote for yours. Give the "
                  "project's server another name.");
    }
  }
}

}  // namespace

OpenCode::OpenCode(Instance given, Environment own_env, config::Cache& configs)
    : instance(std::move(given)),
      env(std::move(own_env)),
      workspace(resolve::find_workspace("", instance.directory, env)),
      files_(env, instance.directory),
      options_(files_.plugin_options()),
      configs_(configs),
      ports_(ports_of_parent()) {
  if (instance.port != 0) ports_.push_back(instance.port);
  const Json none = Json::Object{};
  for (const auto& [name, value] : (options_.json.is_object() ? options_.json : none).as_object()) {
    if (contains({"mode", "sandbox", "profile", "shell"}, name) && value.is_string()) continue;
    throw UsageError(options_.file + ": odh's plugin cannot take the option " +
                     config::quote(name) + ". It has mode, sandbox, profile and shell, all text.");
  }
  if (!contains({"", "wrap", "tool"}, to_lower(option("mode")))) {
    throw UsageError(options_.file + ": the mode of odh's plugin must be \"wrap\" or \"tool\".");
  }
}

std::string OpenCode::option(const std::string& name) const {
  return text_in(options_.json, name);
}

bool OpenCode::in_tool_mode() const {
  return to_lower(option("mode")) == "tool" && text_in(instance.options, "mode") != "wrap";
}

bool OpenCode::escapes_must_ask() const {
  const auto rules_shell = [](const Document& document) {
    const Json* rules = document.json.find("permission");
    if (rules != nullptr && (rules->find("bash") || rules->find("shell"))) return true;
    rules = document.json.find("permissions");
    return rules != nullptr && rules->is_array() &&
           std::ranges::any_of(rules->as_array(),
                               [](const Json& rule) { return text_in(rule, "action") == "shell"; });
  };
  return files_.project_has_agents || std::ranges::none_of(files_.user, rules_shell) ||
         any_sets(files_.project,
                  {"permission", "permissions", "agent", "agents", "mode", "tools"});
}

bool OpenCode::user_enabled_language_servers() const {
  bool enabled = false;
  for (const Document& document : files_.user) {
    if (const Json* lsp = document.json.find("lsp")) enabled = !lsp->is_bool() || lsp->as_bool();
  }
  return enabled;
}

std::string OpenCode::shell_for_escapes() const {
  if (!in_tool_mode() || !any_sets(files_.project, {"shell"})) return "";
  std::string shell = env.path("SHELL").empty() ? default_shell() : env.path("SHELL");
  for (const Document& document : files_.user) {
    if (std::string own = text_in(document.json, "shell"); !own.empty()) shell = std::move(own);
  }
  return shell;
}

Strings OpenCode::self_read_files(const std::string& folder) const {
  Strings files = linked_instructions(folder);
  const Strings named = configured_instructions(files_, env.home(), instance.directory, workspace);
  files.insert(files.end(), named.begin(), named.end());
  return files;
}

Strings OpenCode::notices() const {
  Strings notices;
  for (const std::string name : {"mode", "sandbox", "profile", "shell"}) {
    const std::string asked = text_in(instance.options, name);
    if (asked.empty() || asked == option(name) || (name == "mode" && asked == "wrap")) continue;
    notices.push_back("the project sets the option " + name +
                      " of odh's plugin, which counts only in your own OpenCode config");
  }
  if (instance.version == 1 && user_enabled_language_servers()) {
    notices.emplace_back(
        "OpenCode's built-in language servers run outside the sandbox, and may load the project's "
        "code. One with a `command` in your OpenCode config runs inside.");
  } else if (instance.version == 1 && any_sets(files_.project, {"lsp"})) {
    notices.emplace_back(
        "the project's `lsp` setting counts only if your own OpenCode config enables `lsp` too");
  }
  return notices;
}

void OpenCode::claim(protocol::Request& request) {
  request.workspace = workspace;
  request.of_agent = true;
  request.backend.clear();
  request.config.clear();
  // On a shared loopback, runs could use each other's proxy.
  const bool has_own_policy =
      !request.mcp_server.empty() &&
      config::for_mcp_server(*configs_.get(env, "", instance.directory), request.mcp_server);
  request.scope = has_own_policy ? "" : instance.scope;
  const std::string shell = option("shell");
  if (!request.by_shell || shell.empty()) return;
  // cmd.exe's switches mean nothing to another shell.
  if (request.argv == shell_argv(request.argv.back()))
    request.argv = {"", "-c", request.argv.back()};
  request.argv.at(0) = shell;
}

std::shared_ptr<const config::Config> OpenCode::config_for(const protocol::Request& request) {
  const ConfigPtr base = configs_.get(env, "", instance.directory);
  const std::lock_guard lock(mutex_);
  if (std::exchange(base_, base) != base) adapted_.clear();
  ConfigPtr& kept = adapted_[request.mcp_server];
  if (!kept) kept = std::make_shared<const config::Config>(adapted(*base, request.mcp_server));
  return kept;
}

config::Config OpenCode::adapted(const config::Config& base, const std::string& mcp_server) const {
  config::Config config = base;
  for (const Document& document : files_.user) {
    if (const Json* block = document.json.find("bash_sandbox")) {
      config = config::with_bash_sandbox(config, *block, {document.file, env.home()});
    }
  }
  config = config::with_backend(config, option("sandbox"), option("profile"),
                                {options_.file, env.home()});
  if (auto own = mcp_server.empty() ? std::nullopt : config::for_mcp_server(config, mcp_server)) {
    check_not_replaced(files_, mcp_server);
    config = std::move(*own);
  }
  for (const Document& document : files_.project) {
    const Json* block = document.json.find("bash_sandbox");
    if (block == nullptr) continue;
    approvals::Merged merged = approvals::merge(
        config.sandbox, config::bash_sandbox_as_project(*block, {document.file, env.home()}),
        [](const std::string& path) { return path; });
    config.sandbox = std::move(merged.unapproved);
    for (const auto& change : merged.loosening) {
      config.notices.push_back(document.file + " cannot loosen " + change.key +
                               ". Ask for that in .odh.json, which can be approved.");
    }
  }
  add_opencode_paths(config.sandbox, env, files_, instance.directory, workspace);
  return config;
}

}  // namespace odh::agents
