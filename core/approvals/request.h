#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.h"

namespace odh::approvals {

/// One thing that needs approval. A sandbox may have chosen `value`, so it is hostile text.
struct Change {
  std::string key, value;

  std::string text() const { return key + "=" + value; }
  auto operator<=>(const Change&) const = default;
};
using Changes = std::vector<Change>;

/// A set of changes, approved or denied as a whole. sdk/include/odh/approval.h lists the kinds.
struct Request {
  std::string kind;
  std::string project;  ///< The workspace's real path.
  std::string fingerprint;
  Changes changes;
};

/// Sorts the changes, drops repeats, and gives the request its SHA-256 fingerprint.
Request make_request(std::string kind, std::string project, Changes changes);

/// The request for a connection. `host` is as the proxy judged it.
Request host_request(std::string project, const std::string& host, std::uint16_t port);

struct Decision {
  enum class Verdict : std::uint8_t { deny, allow, ask, abstain };

  Verdict verdict = Verdict::deny;
  std::string by;           ///< A plugin's name, "user", or "odh" if nobody decided.
  std::string reason;       ///< A clause, such as "the user denied it".
  bool deliberate = false;  ///< Not a failure or a timeout, so asking again would be pointless.
  int wait_ms = 0;          ///< With ask: how long a connection waits for the answer.

  bool allowed() const { return verdict == Verdict::allow; }
};

/// Deny beats allow, which beats ask. Never abstains: that is a deny.
Decision combine(const std::vector<Decision>& decisions);

Json to_json(const Changes& changes);
Changes changes_from(const Json& json);

/// The first few changes on one line, safe for a terminal.
std::string summary(const Changes& changes);

}  // namespace odh::approvals
