#include "store/event_bus.h"

namespace odh::store {

EventBus::Subscription::Subscription(EventBus& bus, Listener listener) : bus_(bus) {
  const std::lock_guard lock(bus_.mutex_);
  place_ = bus_.listeners_.insert(bus_.listeners_.end(), std::move(listener));
  bus_.listening_ = true;
}

EventBus::Subscription::~Subscription() {
  const std::lock_guard lock(bus_.mutex_);
  bus_.listeners_.erase(place_);
  bus_.listening_ = !bus_.listeners_.empty();
}

void EventBus::deliver(std::string_view topic, const Json& data) {
  const std::lock_guard lock(mutex_);
  for (const Listener& listener : listeners_) listener(topic, data);
}

}  // namespace odh::store
