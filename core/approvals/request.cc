#include "approvals/request.h"

#include <Poco/SHA2Engine.h>
#include <odh/approval.h>

#include <algorithm>

#include "base/text.h"
#include "egress/target.h"

namespace odh::approvals {

Request make_request(std::string kind, std::string project, Changes changes) {
  std::ranges::sort(changes);
  changes.erase(std::unique(changes.begin(), changes.end()), changes.end());
  Poco::SHA2Engine hash(Poco::SHA2Engine::SHA_256);
  const auto add = [&](const std::string& text) {
    hash.update(std::to_string(text.size()) + ":" + text);
  };
  add(kind);
  add(project);
  for (const Change& change : changes) {
    add(change.key);
    add(change.value);
  }
  return {std::move(kind), std::move(project), Poco::DigestEngine::digestToHex(hash.digest()),
          std::move(changes)};
}

Request host_request(std::string project, const std::string& host, std::uint16_t port) {
  const egress::Target target = egress::Target::of(host, port).value();
  return make_request(ODH_REQUEST_HOST, std::move(project),
                      {{target.is_loopback() ? "loopback" : "host", target.text()}});
}

Decision combine(const std::vector<Decision>& decisions) {
  using enum Decision::Verdict;
  // The order of the verdicts is their rank. Among equals the first counts.
  const auto strongest = std::ranges::min_element(decisions, {}, &Decision::verdict);
  if (strongest != decisions.end() && strongest->verdict != abstain) return *strongest;
  return {deny, "odh", "no plugin in plugins.approval allowed it or asked a person", true};
}

Json to_json(const Changes& changes) {
  Json::Array items;
  for (const Change& change : changes) {
    items.emplace_back(Json::Object{{"key", change.key}, {"value", change.value}});
  }
  return items;
}

Changes changes_from(const Json& json) {
  Changes changes;
  for (const Json& item : json.as_array()) {
    changes.push_back({item.at("key").as_string(), item.at("value").as_string()});
  }
  return changes;
}

std::string summary(const Changes& changes) {
  constexpr std::size_t kShown = 5, kLongest = 300;
  Strings parts;
  for (const Change& change : changes) {
    const std::string text = change.text();
    parts.push_back(printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "..." : ""));
  }
  return name_some(std::move(parts), kShown);
}

}  // namespace odh::approvals
