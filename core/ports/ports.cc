#include "ports/ports.h"

#include "inside/client.h"
#include "ports/harbour.h"

namespace odh::ports {

struct Ports::State {
  void with(const std::string& id, const std::function<void(Harbour&)>& work) {
    loop.enter_for(id, [&] {
      const auto found = harbours.find(id);
      if (found == harbours.end()) throw Error("the environment is not running. Start it first.");
      work(found->second);
    });
  }
  void publish(const std::string& id) {
    events.publish("ports", [&] { return Json::Object{{"id", id}}; });
  }

  store::EventBus& events;
  std::uint16_t dashboard;
  egress::Relay relay;
  std::map<std::string, Harbour> harbours;
  egress::Loop loop;
};

Ports::Ports(store::EventBus& events, std::uint16_t dashboard)
    : state_(new State{events, dashboard}) {}

Ports::~Ports() = default;

environments::Companion Ports::companion() {
  return [&state = *state_](const environments::Live& live) {
    const std::string id = live.record.id;
    state.loop.enter_for(id, [&] {
      state.harbours.try_emplace(id, state.loop, state.relay, live, state.dashboard,
                                 [&state, id] { state.publish(id); });
    });
    return std::shared_ptr<void>(&state, [&state, id](void*) {
      state.loop.enter([&] { state.harbours.erase(id); });
      state.publish(id);
    });
  };
}

Json Ports::describe(const std::string& environment) {
  Json all = Json::Object{{"forwarded", Json::Array()}, {"host_ports", Json::Array()}};
  state_->loop.enter([&] {
    const auto found = state_->harbours.find(environment);
    if (found != state_->harbours.end()) all = found->second.describe();
  });
  return all;
}

void Ports::add(const std::string& environment, std::uint16_t port) {
  state_->with(environment, [&](Harbour& harbour) { harbour.add(port); });
}

bool Ports::remove(const std::string& environment, std::uint16_t port) {
  bool found = false;
  state_->with(environment, [&](Harbour& harbour) { found = harbour.remove(port); });
  return found;
}

Json Ports::usage(const std::string& environment) {
  Fd stream;
  std::string container;
  state_->with(environment, [&](Harbour& harbour) {
    stream = harbour.live.open();
    container = harbour.live.record.made.value().container;
  });
  const inside::Usage usage = inside::usage_of(stream, container);
  return Json::Object{{"cpu_percent", usage.cpu_permille / 10.0},
                      {"memory_bytes", usage.memory},
                      {"memory_limit_bytes", usage.memory_limit > 0 ? usage.memory_limit : Json()}};
}

}  // namespace odh::ports
