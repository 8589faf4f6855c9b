#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/environment.h"
#include "base/json.h"

// OpenCode merges the user's config with the project's before a plugin sees either. odh reads the
// files itself, to know who asked for what.
namespace odh::agents {

/// OpenCode's folder for the user's config.
std::string opencode_config_dir(const Environment& env);

/// The config files that the user or an administrator controls, weakest first. None need exist.
Strings opencode_user_files(const Environment& env);

/// Whether an entry of the `plugin` list names odh's plugin, as a package or as a folder.
bool is_odh_plugin(std::string_view spec);

struct Document {
  std::string file;
  Json json;
};

struct PluginEntry {
  std::string spec;
  Json options;
};
/// The entries of `plugin` and `plugins`, in the spellings of both major versions.
std::vector<PluginEntry> plugin_entries(const Json& document);

struct OpenCodeConfig {
  /// Reads what OpenCode would for a session in `directory`. Throws UsageError for a bad file.
  OpenCodeConfig(const Environment& env, const std::string& directory);

  /// The user's last entry for odh's plugin: `json` holds its options.
  Document plugin_options() const;
  /// Local plugins, skills and included files: what OpenCode loads because a config names it.
  Strings named_files(const std::string& home, const std::string& directory) const;

  std::vector<Document> user, project;  ///< Weakest first.
  bool project_has_agents = false;      ///< As Markdown files, which can carry permissions.
};

/// The files of its `{file:...}` values.
Strings included_files(const Document& document, const std::string& home);

/// A document's entry for an MCP server, or null.
const Json* mcp_entry(const Json& document, std::string_view name);

/// `folder` and every folder above it, outermost first.
Strings folders_down_to(const std::string& folder);

}  // namespace odh::agents
