#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/denial.h"
#include "base/json.h"
#include "base/text.h"

// What OpenCode's tools would touch, going by their arguments. Nothing here looks at the disk.
namespace odh::agents {

struct ToolCall {
  std::string tool, session, id;
  Json args;

  /// An argument that is text, or "".
  std::string text(std::string_view name) const;
};

struct Access {
  enum class Kind : std::uint8_t {
    read,
    write,
    search,   ///< Reads everything below the path.
    mention,  ///< Reads it if it exists.
  };
  Kind kind;
  std::string path;  ///< Absolute. It may hold "..", whose meaning depends on links.

  bool operator==(const Access&) const = default;
};

struct Bases {
  int version;
  std::string directory, worktree, home;
};

/// Every path in each way that OpenCode might take it. Throws Error for a file tool whose arguments
/// name no path.
std::vector<Access> accesses_of(const ToolCall& call, const Bases& bases);

/// For a tool of OpenCode's that acts on the host in a way that cannot be judged.
std::optional<Denial> denial_of_tool(const ToolCall& call, int version);

/// The files that a patch adds, changes, deletes or moves to.
Strings paths_in_patch(std::string_view patch);

/// The paths after each "@" in a prompt. OpenCode 1 attaches those files to a subagent's task.
Strings paths_mentioned_in(std::string_view prompt);

}  // namespace odh::agents
