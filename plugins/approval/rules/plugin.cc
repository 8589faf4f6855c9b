#include <fnmatch.h>

#include <algorithm>
#include <odh/approval.hpp>

#include "common/json_object.h"

namespace odh::approval {
namespace {

/// Only * is special, since brackets belong to IPv6 addresses.
bool glob_matches(const std::string& glob, const std::string& text, int flags) {
  std::string pattern;
  for (const char c : glob) pattern += c == '*' ? std::string("*") : std::string{'\\', c};
  return ::fnmatch(pattern.c_str(), text.c_str(), flags) == 0;
}

/// An entry is KEY=VALUE, or a host with an optional port.
bool matches(const std::string& entry, const sdk::Change& change) {
  if (entry.find('=') != std::string::npos) {
    return glob_matches(entry, change.key + "=" + change.value, 0);
  }
  if (change.key != "host" && change.key != "loopback") return false;
  const std::string host = change.value.substr(0, change.value.rfind(':'));
  return glob_matches(entry, host, FNM_CASEFOLD) || glob_matches(entry, change.value, FNM_CASEFOLD);
}

/// As in sandbox.domains, a wildcard does not open the user's own machine.
bool allows(const std::string& entry, const sdk::Change& change) {
  return matches(entry, change) &&
         (change.key != "loopback" || entry.find('*') == std::string::npos);
}

class Rules {
 public:
  static constexpr std::string_view name = "rules", version = ODH_VERSION;
  static constexpr std::string_view description = "Approvals: allow and deny lists in the config";

  Rules(sdk::Host /*host*/, std::string_view config) {
    const JsonObject settings(config);
    settings.only({"allow", "deny"});
    allow_ = settings.list("allow");
    deny_ = settings.list("deny");
  }

  sdk::Decision decide(const sdk::ApprovalRequest& request) const {
    if (!request.is_known_kind()) return {sdk::Verdict::abstain};
    bool all_allowed = true;
    for (const sdk::Change& change : request.changes) {
      for (const std::string& entry : deny_) {
        if (matches(entry, change)) {
          return {sdk::Verdict::deny, "plugin.rules.deny has " + json_string(entry)};
        }
      }
      all_allowed &=
          std::ranges::any_of(allow_, [&](auto& entry) { return allows(entry, change); });
    }
    if (all_allowed) return {sdk::Verdict::allow, "plugin.rules.allow covers it"};
    return {sdk::Verdict::abstain};
  }

 private:
  sdk::Strings allow_, deny_;
};

}  // namespace
}  // namespace odh::approval

ODH_PLUGIN(odh::approval::Rules, odh::sdk::ApprovalInterface)
