#include "ports/wishes.h"

#include <algorithm>

#include "base/number.h"
#include "egress/target.h"

namespace odh::ports {
namespace {

constexpr std::size_t kLongestText = 200;
constexpr int kFirstUnprivileged = 1024;

std::string text_at(const Json& object, std::string_view key) {
  return text_in(object, key).substr(0, kLongestText);
}

bool range_holds(std::string_view range, std::uint16_t port) {
  const auto ends = split(range, '-');
  return ends.size() == 2 && parse_integer(trim(ends[0])).value_or(INT64_MAX) <= port &&
         port <= parse_integer(trim(ends[1])).value_or(0);
}

Json attributes_of(const Json& settings, const std::string& host, std::uint16_t port) {
  const Json* all = settings.find("portsAttributes");
  if (all != nullptr && all->is_object()) {
    const std::string number = std::to_string(port);
    for (const std::string& key : {(host.empty() ? "localhost" : host) + ":" + number, number}) {
      if (const Json* found = all->find(key)) return *found;
    }
    for (const auto& [key, attributes] : all->as_object()) {
      if (range_holds(key, port)) return attributes;
    }
  }
  const Json* others = settings.find("otherPortsAttributes");
  return others != nullptr ? *others : Json();
}

Wish wish_of(const Json& settings, const Json& entry) {
  const std::string text = entry.is_string() ? entry.as_string() : entry.dump();
  const std::size_t colon = text.rfind(':');
  const std::int64_t port = parse_integer(text.substr(colon + 1)).value_or(0);
  if (port < 1 || port > UINT16_MAX) {
    return {.problem = printable(text.substr(0, kLongestText)) +
                       " in forwardPorts is not a port or \"host:port\". Correct it, and rebuild."};
  }
  const std::string host = colon == std::string::npos ? "" : text.substr(0, colon);
  return wish_for(settings, to_lower(host) == "localhost" ? "" : host, port);
}

}  // namespace

Wish wish_for(const Json& settings, const std::string& host, std::uint16_t port) {
  const Json attributes = attributes_of(settings, host, port);
  const Json* exact = attributes.find("requireLocalPort");
  Wish wish{host, port, text_at(attributes, "label"),
            exact != nullptr && exact->is_bool() && exact->as_bool(),
            text_at(attributes, "protocol") == "https"};
  if (wish.exact && port < kFirstUnprivileged)
    wish.problem = "odh does not listen below port 1024. Remove requireLocalPort, and rebuild.";
  return wish;
}

std::vector<Wish> wishes_of(const Json& settings) {
  const Json* entries = settings.find("forwardPorts");
  std::vector<Wish> wishes;
  if (entries == nullptr || !entries->is_array()) return wishes;
  for (const Json& entry : entries->as_array()) {
    const Wish wish = wish_of(settings, entry);
    const auto is_same = [&](const Wish& it) {
      return it.host == wish.host && it.port == wish.port;
    };
    if (wish.port != 0 && std::ranges::any_of(wishes, is_same)) continue;
    wishes.push_back(wish);
    if (wishes.size() <= kMostForwarded) continue;
    wishes.back().problem = "odh forwards " + std::to_string(kMostForwarded) +
                            " ports at most. Shorten forwardPorts, and rebuild.";
    break;
  }
  return wishes;
}

PortSet reserved_ports(const config::Config& config, std::uint16_t dashboard) {
  PortSet ports = {dashboard, config.port, config::Config().port};
  const auto add = [&](const auto& more) { ports.insert(more.begin(), more.end()); };
  add(config.personal.host_ports);
  for (const auto& [name, project] : config.projects) add(project.host_ports);
  add(config.sandbox.host_ports);
  for (const config::Entry& entry : config.sandbox.domains) {
    const auto target = egress::Target::parse(entry.value, 0);
    if (target && target->is_loopback()) ports.insert(target->port);
  }
  return ports;
}

std::vector<std::uint16_t> candidates(const Wish& wish, const PortSet& reserved,
                                      const PortSet& others) {
  constexpr int kLift = 8000, kTries = 200;
  const int first = wish.port + (wish.port < kFirstUnprivileged ? kLift : 0);
  std::vector<std::uint16_t> ports;
  for (int port = first; port < first + kTries && port <= UINT16_MAX; ++port) {
    if (reserved.contains(port)) continue;
    if (port == wish.port || (!wish.exact && !others.contains(port))) ports.push_back(port);
  }
  return ports;
}

}  // namespace odh::ports
