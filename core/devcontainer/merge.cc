#include "devcontainer/merge.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/number.h"
#include "devcontainer/documents.h"
#include "devcontainer/lifecycle.h"
#include "devcontainer/mounts.h"
#include "devcontainer/requirements.h"
#include "devcontainer/values.h"

namespace odh::devcontainer {
namespace {

Json unless_empty(Json::Array items) {
  return items.empty() ? Json() : Json(std::move(items));
}

/// Empty text counts as absent.
Json::Array values_of(const Json::Array& entries, const std::string& key) {
  Json::Array values;
  for (const Json& entry : entries) {
    if (!text_at(entry, key).empty()) values.push_back(entry.at(key));
  }
  return values;
}

Json::Array items_of(const Json::Array& entries, const std::string& key) {
  Json::Array items;
  for (const Json& entry : entries) {
    std::ranges::copy(items_at(entry, key), std::back_inserter(items));
  }
  return items;
}

/// Keeps the first of those that have the same name.
Json::Array distinct(const auto& items, std::string (*name_of)(const Json&)) {
  std::set<std::string> seen;
  Json::Array kept;
  for (const Json& item : items) {
    if (seen.insert(name_of(item)).second) kept.push_back(item);
  }
  return kept;
}

std::string target_of(const Json& mount) {
  try {
    return parse_mount(mount).target;
  } catch (const UsageError&) {
    // A variable's value can make text unreadable that is a good mount as it is written.
    return mount.dump();
  }
}

Json merged_mounts(const Json::Array& entries) {
  const Json::Array all = items_of(entries, "mounts");
  Json::Array kept = distinct(std::views::reverse(all), target_of);
  std::ranges::reverse(kept);
  return unless_empty(std::move(kept));
}

Json merged_ports(const Json::Array& entries) {
  constexpr std::string_view kLocal = "localhost:";
  Json::Array ports = items_of(entries, "forwardPorts");
  for (Json& port : ports) {
    const std::string text = text_of(port);
    if (!text.starts_with(kLocal)) continue;
    if (const auto number = parse_integer(text.substr(kLocal.size()))) port = *number;
  }
  return unless_empty(distinct(ports, [](const Json& port) { return port.dump(); }));
}

/// Each name once, in the order of first appearance, with all the values that it was given.
Json::Object values_by_name(const Json::Array& entries, const std::string& key) {
  std::map<std::string, std::size_t> places;
  Json::Object lists;
  for (const Json& entry : entries) {
    for (const auto& [name, value] : members_at(entry, key)) {
      const auto [place, is_new] = places.emplace(name, lists.size());
      if (is_new) lists.emplace_back(name, Json::Array{});
      lists[place->second].second.as_array().push_back(value);
    }
  }
  return lists;
}

}  // namespace

Json merge(const Json::Array& weaker, const Json& config) {
  Json::Array entries = weaker;
  entries.push_back(mergeable_settings(config));
  Json merged = config;
  for (const char* key : {"init", "privileged"}) {
    put(merged, key, std::ranges::any_of(values_of(entries, key), &Json::as_bool));
  }
  for (const char* key : {"capAdd", "securityOpt"}) {
    put(merged, key, unless_empty(distinct(items_of(entries, key), text_of)));
  }
  for (const char* key :
       {"waitFor", "remoteUser", "containerUser", "userEnvProbe", "overrideCommand",
        "otherPortsAttributes", "shutdownAction", "updateRemoteUserUID"}) {
    const Json::Array values = values_of(entries, key);
    put(merged, key, values.empty() ? Json() : values.back());
  }
  for (const char* key : {"remoteEnv", "containerEnv", "portsAttributes"}) {
    Json::Object members = values_by_name(entries, key);
    for (auto& [name, values] : members) values = Json(values.as_array().back());
    put(merged, key, std::move(members));
  }
  for (const std::string key : kContainerCommands) {
    put(merged, key, {});
    put(merged, key + "s", values_of(entries, key));
  }
  put(merged, "entrypoint", {});
  put(merged, "entrypoints", unless_empty(values_of(entries, "entrypoint")));
  const Json::Object customizations = values_by_name(entries, "customizations");
  put(merged, "customizations", customizations.empty() ? Json() : customizations);
  put(merged, "mounts", merged_mounts(entries));
  put(merged, "forwardPorts", merged_ports(entries));
  put(merged, "hostRequirements", merge_requirements(values_of(entries, "hostRequirements")));
  return merged;
}

}  // namespace odh::devcontainer
