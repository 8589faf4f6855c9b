#include "api/event_feed.h"

namespace odh::api {

EventFeed::EventFeed(store::RunLog& log, store::EventBus& events, approvals::Service& approvals,
                     std::function<std::string()> current_token)
    : log_(log),
      events_(events),
      current_token_(std::move(current_token)),
      questions_(approvals, events),
      streams_([this] { tick(); }) {}

EventFeed::~EventFeed() {
  const std::lock_guard lock(mutex_);
  subscription_.reset();
}

void EventFeed::attach(Fd socket, const std::string& head, const std::string& token) {
  const std::lock_guard lock(mutex_);
  // Listening starts before the client hears back, so what it then reads leaves no gap.
  if (!subscription_) {
    follower_.emplace(log_, events_);
    subscription_.emplace(events_, [this](std::string_view topic, const Json& data) {
      streams_.broadcast(topic, data);
    });
  }
  questions_.repeat();
  streams_.add(std::move(socket), head, token);
}

void EventFeed::tick() {
  const std::lock_guard lock(mutex_);
  if (subscription_ && streams_.size() > 0) {
    follower_->poll();
    questions_.poll();
    streams_.close_all_but(current_token_());
  } else {
    subscription_.reset();
  }
}

}  // namespace odh::api
