#pragma once

#include <map>
#include <memory>
#include <string>

#include "agents/escapes.h"
#include "agents/file_tools.h"
#include "agents/opencode.h"
#include "agents/own_shell.h"
#include "runs/terms.h"

namespace odh::agents {

/// Answers the questions of OpenCode's plugin. Each function takes the plugin's message and gives
/// the reply. To refuse, it throws Error with the text that the model gets.
class Desk {
 public:
  Desk(OpenCode& agent, runs::Facilities& facilities);

  /// How to wire OpenCode up.
  Json start();
  /// Around each call of a tool.
  Json before(const Json& message);
  Json after(const Json& message);
  /// OpenCode 2 asks its permission rules about the paths that it really opens.
  Json permission(const Json& message);
  /// Before OpenCode 1 reads its instructions, before each request to the model, and when a
  /// conversation stops.
  Json turn(const Json& message);
  /// Unlike the others it may block, and may be called from any thread.
  Json fetch(const Json& message);

 private:
  using Tools = std::shared_ptr<const FileTools>;
  /// The policy of this moment; null while the sandbox is switched off.
  Tools file_tools();
  /// The same for a later step of a call, which reuses that of `before` if it has just been
  /// resolved.
  Tools recent_file_tools();
  runs::Terms terms();
  Bases bases() const;
  void require(const FileTools& tools, const std::string& tool, const Access& access);
  void require_instructions(const FileTools& tools, const std::string& tool, const Strings& paths);
  /// Logs the denial, and throws it.
  [[noreturn]] void refuse(const std::string& tool, const Denial& denial);
  std::string filtered(const ToolCall& call, const std::string& output);

  struct Hold {
    std::string session;
    Fd lock;
  };
  OpenCode& agent_;
  runs::Facilities& facilities_;
  protocol::Request request_;  ///< Stands for the agent itself.
  Escapes escapes_;
  OwnShell shell_;
  Tools latest_;
  std::int64_t latest_at_ = 0;
  std::map<std::string, Hold> holds_;  ///< By call.
};

}  // namespace odh::agents
