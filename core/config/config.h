#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/system.h"
#include "base/text.h"

namespace odh::config {

/// One item of a list setting, with where it was written: "FILE:LINE", or "default".
struct Entry {
  std::string value;
  std::string origin;

  bool operator==(const Entry&) const = default;
};
using Entries = std::vector<Entry>;

/// Zero means no limit.
struct Limits {
  double wall_seconds = 0;
  std::int64_t memory_mb = 0;
  std::int64_t processes = 0;

  bool operator==(const Limits&) const = default;
};

/// The `sandbox` section.
struct Sandbox {
  bool enabled = true;
  /// Additions to the default policy. Absolute and normalised, or relative to the workspace;
  /// "~" is already expanded. An entry that lifts an earlier one starts with "!".
  Entries allow_read, allow_write, deny_read, deny_write, allow_unix_sockets;
  Entries deny_workspace_patterns;
  Entries deny_binaries;  ///< Names, or absolute paths.
  /// Complete lists: the defaults if unset, and with "@defaults" already spliced in.
  Entries env_whitelist, domains;
  Entries deny_domains;
  bool ask_unlisted_domains = false;
  std::vector<std::uint16_t> host_ports, expose_ports;
  Entries accept_unenforced;
  bool run_on_failure = false;
  /// From the config, else the caller's proxy variables. May hold a password: never show or log it.
  std::string upstream_proxy;
  std::vector<std::string> upstream_bypass;
  Limits limits;
  std::string off_because = "sandbox.enabled is false";  ///< The cause, if it is not enabled.
  Entries final_write_denials;  ///< Those of `deny_write` that no more specific grant overrides.

  bool operator==(const Sandbox&) const = default;
};

struct Plugins {
  std::vector<std::string> dirs;                ///< Absolute.
  std::vector<std::string> sandbox = {"auto"};  ///< "auto", or names to try in order.
  std::string runtime = "auto";
  std::vector<std::string> approval = {"manual"};
};

/// One key's effective value, and where it comes from.
struct Setting {
  std::string key;  ///< "sandbox.limits.processes".
  Json value;
  std::string origin;                     ///< "FILE:LINE", "environment (NAME)" or "default".
  std::vector<std::string> item_origins;  ///< For a list, the same for each item.
};

/// What the user adds to environments: the `environments` section, or one `project.<name>`.
struct Personal {
  std::string path;       ///< Of the project; "" for the section.
  Json::Object features;  ///< As in devcontainer.json.
  Strings mounts;
  std::string dotfiles, dotfiles_install;  ///< A folder or a repository, and its command.
  Strings setup;                           ///< Shell commands.
  Strings provider_keys;                   ///< Names of variables, for OpenCode.
  std::vector<std::uint16_t> host_ports;
};

struct Config {
  std::string file;  ///< Absolute; empty if there is no config file.
  std::uint16_t port = 7777;
  Plugins plugins;
  Sandbox sandbox;
  bool forward_ssh_agent = false;  ///< Into environments.
  std::string opencode;            ///< The host's copy for environments; "" looks on PATH.
  Strings project_roots;           ///< Absolute.
  Personal personal;
  std::map<std::string, Personal> projects;  ///< By the name in lower case.
  std::map<std::string, Json> plugin;  ///< `plugin.<name>`: an object that its plugin interprets.
  /// `mcp.<name>`, by the name in lower case: what it sets, as "sandbox." keys and unmasked.
  std::map<std::string, std::vector<Setting>> mcp;
  /// From OLS_PROFILE: replaces every backend's `profile`, and is relative to `profile_folder`.
  std::string profile, profile_folder;
  std::vector<Setting> settings;  ///< All of the above for people to read, with secrets masked.
  std::string imported;  ///< The file or variable that srt settings were taken from, if any.
  Strings notices;       ///< Settings from other tools that do not apply as they are written.
};

/// config/default-policy.json, built into the program, with that system's section merged in.
const Json& default_policy(System system = kSystem);

/// config/odh.example.json and config/odh.example.ini.
extern const char* const kExampleJson;
extern const char* const kExampleIni;

}  // namespace odh::config
