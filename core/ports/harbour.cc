#include "ports/harbour.h"

#include <algorithm>

#include "config/personal.h"
#include "inside/network.h"

namespace odh::ports {
namespace {

/// Another service may have a port of the same number.
auto is_containers(std::uint16_t port) {
  return [port](const Forward& it) { return it.wish.port == port && it.wish.host.empty(); };
}

}  // namespace

Harbour::Harbour(egress::Loop& loop, egress::Relay& relay, const environments::Live& live,
                 std::uint16_t dashboard, std::function<void()> changed)
    : live(live),
      inward_(loop, relay, live.open),
      outward_(loop, relay, live.open),
      dashboard_(dashboard),
      changed_(std::move(changed)) {
  for (Wish& wish : wishes_of(live.record.made.value().settings)) {
    forwards_.emplace_back(inward_, std::move(wish), [this] { announce(); });
  }
  upkeep_.add(keep_up());
}

egress::Task<> Harbour::keep_up() {
  constexpr int kReviewMs = 1000;
  const std::string request = inside::framed(inside::Network{});
  for (;;) {
    try {
      if (!on_host_network_) {
        const Line::Reply reply = co_await inward_.ask(request);
        on_host_network_ = wire::decode<inside::Network>(reply.body).name == inside::own_network();
      }
      config_ = live.context().config;
      review();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): all stays as it is.
    }
    co_await inward_.loop.sleep(kReviewMs);
  }
}

void Harbour::review() {
  if (config_ && on_host_network_) {
    if (!forwards_.empty()) place_forwards(reserved_ports(*config_, dashboard_));
    offer_host_ports(config::personal_for(*config_, live.record.project).host_ports);
  }
  announce();
}

void Harbour::place_forwards(const PortSet& reserved) {
  PortSet wanted;
  for (const Forward& forward : forwards_) wanted.insert(forward.wish.port);
  for (Forward& forward : forwards_) {
    if (reserved.contains(forward.local())) forward.close();
    if (forward.local() != 0) continue;
    // On one network, the same number would take the app's own port, and lead to itself.
    forward.listen(on_host_network_ == true ? std::vector<std::uint16_t>{0}
                                            : candidates(forward.wish, reserved, wanted));
  }
}

void Harbour::offer_host_ports(const std::vector<std::uint16_t>& wanted) {
  std::erase_if(host_ports_, [&](auto& it) { return std::ranges::count(wanted, it.first) == 0; });
  for (const std::uint16_t port : wanted) {
    const auto [place, is_new] =
        host_ports_.try_emplace(port, outward_, port, [this] { announce(); });
    if (!is_new) continue;
    if (port == dashboard_) {
      place->second.refuse("this is the dashboard's port. Remove it from host_ports.");
    } else if (on_host_network_ == false) {
      place->second.open();
    }
  }
}

void Harbour::add(std::uint16_t port) {
  if (std::ranges::none_of(forwards_, is_containers(port))) {
    if (forwards_.size() >= kMostForwarded) {
      throw Error("odh forwards " + std::to_string(kMostForwarded) + " ports at most. Remove one.");
    }
    forwards_.emplace_back(inward_, wish_for(live.record.made.value().settings, "", port),
                           [this] { announce(); });
  }
  review();
}

bool Harbour::remove(std::uint16_t port) {
  const bool found = forwards_.remove_if(is_containers(port)) > 0;
  announce();
  return found;
}

void Harbour::announce() {
  const std::string now = describe().dump();
  if (std::exchange(announced_, now) != now) changed_();
}

Json Harbour::describe() const {
  Json::Array forwarded, host_ports;
  for (const Forward& forward : forwards_) forwarded.push_back(forward.describe());
  for (const auto& [number, port] : host_ports_) host_ports.push_back(port.describe());
  return Json::Object{{"forwarded", forwarded}, {"host_ports", host_ports}};
}

}  // namespace odh::ports
