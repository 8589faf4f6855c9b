#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <string_view>

#include "base/json.h"

namespace odh::store {

/// Tells listeners in this process what happened. Thread-safe.
class EventBus {
 public:
  /// Runs on the publisher's thread: it must be quick, and must not use the bus.
  using Listener = std::function<void(std::string_view topic, const Json& data)>;

  /// Listens for as long as it exists.
  class Subscription {
   public:
    Subscription(EventBus& bus, Listener listener);
    Subscription(const Subscription&) = delete;
    ~Subscription();

   private:
    EventBus& bus_;
    std::list<Listener>::iterator place_;
  };

  /// `describe` returns the event's Json. It is not called when nobody listens.
  void publish(std::string_view topic, const auto& describe) {
    if (listening_) deliver(topic, describe());
  }
  bool has_listeners() const { return listening_; }

 private:
  void deliver(std::string_view topic, const Json& data);

  std::mutex mutex_;
  std::list<Listener> listeners_;
  std::atomic<bool> listening_ = false;
};

}  // namespace odh::store
