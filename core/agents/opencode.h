#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "agents/opencode_config.h"
#include "config/load.h"
#include "runs/owner.h"

namespace odh::agents {

/// What the plugin says of the OpenCode that loaded it.
struct Instance {
  int version = 2;        ///< The major.
  std::string directory;  ///< Where its tools' relative paths start.
  std::string worktree;
  std::uint16_t port = 0;  ///< Of its server, if it says.
  std::string scope;       ///< For its commands. It outlasts a server that has to be replaced.
  Json options;            ///< The plugin's. A project may have replaced them.
};

/// One OpenCode in one project: its policy is odh's config, with what the user's OpenCode config
/// adds and what the project's takes away.
class OpenCode : public runs::Owner {
 public:
  /// `env` is OpenCode's own. Throws Error for a bad config.
  OpenCode(Instance instance, Environment env, config::Cache& configs);

  void claim(protocol::Request& request) override;
  std::shared_ptr<const config::Config> config_for(const protocol::Request& request) override;
  std::vector<std::uint16_t> ports() const override { return ports_; }

  /// The user's own value of a plugin option, or "".
  std::string option(const std::string& name) const;
  bool in_tool_mode() const;
  /// Whether OpenCode's own rules might let the built-in shell tool run unasked against the user's
  /// wish: the project has rules too, or the user has none for it.
  bool escapes_must_ask() const;
  bool user_enabled_language_servers() const;
  /// In tool mode, the user's shell if the project names another; else "".
  std::string shell_for_escapes() const;
  /// The files that OpenCode shows the model unasked in `folder`, and that the user has not chosen.
  Strings self_read_files(const std::string& folder) const;
  /// What of OpenCode's config is not honoured.
  Strings notices() const;

  const Instance instance;
  const Environment env;
  const std::string workspace;

 private:
  using ConfigPtr = std::shared_ptr<const config::Config>;
  config::Config adapted(const config::Config& base, const std::string& mcp_server) const;

  const OpenCodeConfig files_;
  const Document options_;
  config::Cache& configs_;
  std::vector<std::uint16_t> ports_;
  std::mutex mutex_;
  ConfigPtr base_;
  std::map<std::string, ConfigPtr> adapted_;  ///< From `base_`, by MCP server.
};

}  // namespace odh::agents
