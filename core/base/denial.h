#pragma once

#include <string>

namespace odh {

/// Something that the policy stopped. `target` comes from the sandbox, so it is hostile text.
struct Denial {
  std::string kind;    ///< "read", "write", "exec", "host", "socket" or "limit".
  std::string target;  ///< A path, a program or host:port.
  std::string rule;    ///< The rule, and where it was written.
  std::string remedy;  ///< One sentence: how to allow it or get on without it.

  bool operator==(const Denial&) const = default;
  void fields(auto& visit) { visit(kind, target, rule, remedy); }
};

class Json;
Json to_json(const Denial& denial);

}  // namespace odh
