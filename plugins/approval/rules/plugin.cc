#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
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

/// A VALUE may hold commas, as a mount's does. Cut there, it would allow more and deny less.
sdk::Strings entries_of(const JsonObject& settings, const std::string& key) {
  sdk::Strings entries;
  for (const std::string& text : settings.values(key)) {
    const std::size_t equals = text.find('=');
    const bool is_one = equals != std::string::npos && settings.is_array(key);
    for (std::size_t at = 0; at < text.size(); ++at) {
      const bool parts = at < equals || at + 1 == text.size() ||
                         std::isspace(static_cast<unsigned char>(text[at + 1])) != 0;
      if (text[at] != ',' || parts != is_one) continue;
      throw std::runtime_error(
          json_string(text) + " in " + json_string(key) +
          " could be one entry or several. Give each an item of a JSON list, or an INI line, of "
          "its own. Write * for a comma that is still refused.");
    }
    is_one ? entries.push_back(boost::trim_copy(text)) : add_pieces(text, entries);
  }
  return entries;
}

class Rules {
 public:
  static constexpr std::string_view name = "rules", version = ODH_VERSION;
  static constexpr std::string_view description = "Approvals: allow and deny lists in the config";

  Rules(sdk::Host /*host*/, std::string_view config) {
    const JsonObject settings(config);
    settings.only({"allow", "deny"});
    allow_ = entries_of(settings, "allow");
    deny_ = entries_of(settings, "deny");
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
