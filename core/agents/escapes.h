#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "agents/tool_call.h"
#include "store/run_log.h"

namespace odh::agents {

inline constexpr const char* kSandboxedTool = "bash_sandboxed";

/// In tool mode the built-in shell tool runs unconfined. It takes only a command that the same
/// conversation has tried in the sandbox, and each use is logged.
class Escapes {
 public:
  Escapes(store::RunLog& log, std::string workspace)
      : log_(log), workspace_(std::move(workspace)) {}

  void tried(const ToolCall& call);
  /// Throws Error for a command that was not tried.
  void begin(const ToolCall& call);
  /// With no status, the user declined or OpenCode did not say how it ended.
  void end(const std::string& call_id, std::optional<int> status, const std::string& failure);

 private:
  struct Open {
    std::int64_t run, started_ms;
  };
  store::RunLog& log_;
  const std::string workspace_;
  std::set<std::string> tried_;  ///< Digests of a conversation and a command.
  std::map<std::string, Open> open_;
};

/// OpenCode asks only about the commands that its parser finds, and it finds none in `> file`. So
/// anything but plain words gets a first line that it does ask about.
std::string with_visible_start(const std::string& command);

/// OpenCode 1's permission rules, changed so that nothing in them allows the built-in shell tool
/// without asking. An agent's rules come after the top level's, which also cover the rest.
Json asking_before_shell(const Json& permission, bool is_top_level);

}  // namespace odh::agents
