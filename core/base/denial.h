#pragma once

#include <string>
#include <vector>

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

/// Appends a denial unless the list says as much already. True if it did.
bool add_if_new(std::vector<Denial>& list, const Denial& denial);

class Json;
Json to_json(const Denial& denial);

}  // namespace odh
