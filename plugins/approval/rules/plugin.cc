#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <odh/approval.hpp>

#include "common/json_object.h"

namespace odh::approval {
namespace {

/// Only * is special, since brackets belong to IPv6 addresses.
bool glob_matches(std::string_view glob, std::string_view text) {
  std::size_t star = glob.find('*');
  if (star == std::string_view::npos) return glob == text;
  if (!text.starts_with(glob.substr(0, star))) return false;
  for (std::size_t used = star;;) {
    text.remove_prefix(used);
    glob.remove_prefix(star + 1);
    star = glob.find('*');
    if (star == std::string_view::npos) return text.ends_with(glob);
    const std::size_t found = text.find(glob.substr(0, star));
    if (found == std::string_view::npos) return false;
    used = found + star;
  }
}

/// An entry is KEY=VALUE, or a host with an optional port.
bool matches(const std::string& entry, const sdk::Change& change) {
  if (entry.find('=') != std::string::npos) {
    return glob_matches(entry, change.key + "=" + change.value);
  }
  if (change.key != "host" && change.key != "loopback") return false;
  const std::string glob = boost::to_lower_copy(entry), target = boost::to_lower_copy(change.value);
  return glob_matches(glob, target.substr(0, target.rfind(':'))) || glob_matches(glob, target);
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
