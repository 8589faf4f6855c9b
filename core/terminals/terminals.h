#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "environments/live.h"
#include "gateway/visits.h"
#include "store/event_bus.h"
#include "terminals/terminal.h"

namespace odh::terminals {

/// The terminals of all environments, on one thread. Publishes "terminals". Thread-safe.
class Terminals {
 public:
  static constexpr std::size_t kMostPerEnvironment = 16;
  /// As http::Response::detach.
  using Attach = std::function<void(Fd socket, std::string head)>;

  Terminals(store::EventBus& events, gateway::CurrentToken current_token)
      : events_(events), visits_(loop_, std::move(current_token)) {}
  ~Terminals() { loop_.stop(); }

  environments::Companion companion();

  /// Starts the user's shell, and describes its terminal. Throws Error.
  Json open(const environments::Site& site, inside::Resize size);
  /// Those whose shells run, oldest first.
  Json::Array list(const std::string& environment);
  /// False if there is no such terminal.
  bool close(const std::string& environment, const std::string& id);
  /// What connects a WebSocket that `token` let in; empty if there is no such terminal.
  Attach attacher(const std::string& environment, const std::string& id, const std::string& token);

 private:
  struct Entry {
    std::string environment, id;
    std::int64_t started_at = 0, ended_at = 0;
    std::shared_ptr<Terminal> terminal;

    Json describe() const { return Json::Object{{"id", id}, {"started_at", started_at}}; }
  };

  Fd connect(const environments::Site& site);
  // These are for the loop.
  std::vector<const Entry*> entries_of(const std::string& environment);
  Json::Array running_in(const std::string& environment);
  std::shared_ptr<Terminal> find(const std::string& environment, const std::string& id);
  void announce(const std::string& environment);

  store::EventBus& events_;
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<environments::Live>> lives_;
  egress::Loop loop_;
  std::list<Entry> entries_;
  gateway::Visits visits_;
};

}  // namespace odh::terminals
