#include "hosted/agents.h"

namespace odh::hosted {

environments::Companion Agents::companion() {
  return [this](const environments::Live& live) -> std::shared_ptr<void> {
    const std::string id = live.record.id;
    return {new Follower(live, std::bind_front(&Agents::update, this, id)),
            [this, id](Follower* follower) {
              delete follower;
              update(id, {});
              const std::lock_guard lock(mutex_);
              views_.erase(id);
            }};
  };
}

void Agents::update(const std::string& environment, const View& now) {
  const std::string before = describe(environment).dump();
  Json after = to_json(environment, now);
  {
    const std::lock_guard lock(mutex_);
    views_[environment] = std::make_shared<View>(now);
    ++news_[environment];
  }
  if (after.dump() != before) events_.publish("agent", [&] { return after; });
}

Agents::ViewPtr Agents::view(const std::string& environment) const {
  const std::lock_guard lock(mutex_);
  const auto found = views_.find(environment);
  return found == views_.end() ? std::make_shared<View>() : found->second;
}

Agents::ViewPtr Agents::ready_view(const std::string& environment) const {
  ViewPtr now = view(environment);
  if (now->client) return now;
  if (now->state == "starting") throw Error("OpenCode is still starting. Try again in a moment.");
  if (now->state == "off")
    throw Error(
        "OpenCode is not running in this environment. Start it from the dashboard, or with `odh "
        "up`.");
  throw Error(now->detail);
}

Agents::Connection Agents::connect(const std::string& environment) const {
  const ViewPtr now = ready_view(environment);
  return {now->server.connect(), now->server.authorization};
}

Client Agents::client(const std::string& environment) const {
  return ready_view(environment)->client.value();
}

std::string Agents::path(const std::string& environment) const {
  const ViewPtr now = view(environment);
  return now->client ? now->client->page() : "/";
}

std::string Agents::authorization(const std::string& environment) const {
  return view(environment)->server.authorization;
}

std::int64_t Agents::news(const std::string& environment) const {
  const std::lock_guard lock(mutex_);
  const auto found = news_.find(environment);
  return found == news_.end() ? 0 : found->second;
}

Json Agents::describe(const std::string& environment) const {
  return to_json(environment, *view(environment));
}

Json::Array Agents::describe_all() const {
  const std::lock_guard lock(mutex_);
  Json::Array all;
  for (const auto& [environment, view] : views_) all.push_back(to_json(environment, *view));
  return all;
}

}  // namespace odh::hosted
