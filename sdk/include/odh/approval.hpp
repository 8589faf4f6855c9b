// odh.approval/1 in C++. approval.h states the contract. The plugin's class needs:
//
//   Decision decide(const ApprovalRequest& request) const;
#pragma once

#include <functional>

#include "approval.h"
#include "plugin.hpp"

namespace odh::sdk {

enum class Verdict : std::uint32_t {
  deny = ODH_VERDICT_DENY,
  allow = ODH_VERDICT_ALLOW,
  ask = ODH_VERDICT_ASK,
  abstain = ODH_VERDICT_ABSTAIN,
};

struct Change {
  std::string key, value;
};

struct ApprovalRequest {
  std::string kind, project, fingerprint;
  std::vector<Change> changes;
  std::uint32_t timeout_ms = 0;
  std::function<bool()> is_cancelled;  ///< Valid until `decide` returns.

  /// False for a kind that came after this SDK. Abstain on those.
  bool is_known_kind() const {
    return kind == ODH_REQUEST_HOST || kind == ODH_REQUEST_PROJECT || kind == ODH_REQUEST_CONTAINER;
  }
};

struct Decision {
  Verdict verdict = Verdict::deny;
  std::string reason;
  std::uint32_t wait_ms = 0;
};

inline ApprovalRequest copy(const odh_approval_request& request) {
  std::vector<Change> changes;
  changes.reserve(request.change_count);
  for (std::uint64_t i = 0; i < request.change_count; ++i) {
    const odh_change& change = *request.changes[i];
    changes.push_back({std::string(view(change.key)), std::string(view(change.value))});
  }
  return {std::string(view(request.kind)),
          std::string(view(request.project)),
          std::string(view(request.fingerprint)),
          std::move(changes),
          request.timeout_ms,
          [&request] { return request.is_cancelled(request.cancel_context) != 0; }};
}

template <class Plugin>
struct ApprovalInterface {
  static int32_t decide(odh_instance* instance, const odh_approval_request* request,
                        odh_approval_result* result, const odh_sink* error) noexcept {
    return to_status(error, [&] {
      const Decision made = from_instance<const Plugin>(instance).decide(copy(*request));
      write(result->reason, made.reason);
      result->wait_ms = made.wait_ms;
      result->verdict = static_cast<std::uint32_t>(made.verdict);
    });
  }

  static constexpr std::string_view id = ODH_APPROVAL_ID;
  static constexpr odh_approval table{sizeof(odh_approval), 0, decide};
};

}  // namespace odh::sdk
