#pragma once

#include <optional>
#include <string>

#include "agents/tool_call.h"
#include "base/denial.h"
#include "resolve/resolver.h"

namespace odh::agents {

/// The policy for tools that work inside the agent's own process. They see the host's files, not
/// the sandbox's, and no guard vets what they write.
class FileTools {
 public:
  FileTools(resolve::FilePolicy files, const Environment& env);

  std::optional<Denial> denial_of(const Access& access) const;

  /// The real paths below a real folder that a search must leave out. Throws Error if one could not
  /// be told from another file in a search's output.
  Strings hidden_below(const std::string& folder) const;

  /// For files that OpenCode reads by itself.
  std::optional<Denial> denial_of_instructions(const Strings& paths) const;

 private:
  std::optional<Denial> denial_of_creating(const std::string& real) const;

  resolve::FilePolicy files_;
  const Environment& env_;
};

}  // namespace odh::agents
