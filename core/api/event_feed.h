#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "approvals/question_follower.h"
#include "http/event_streams.h"
#include "store/event_bus.h"
#include "store/run_follower.h"

namespace odh::api {

/// Carries the bus's events to the open streams. It listens only while one is open, and closes a
/// stream once the token that let it in has been replaced.
class EventFeed {
 public:
  EventFeed(store::RunLog& log, store::EventBus& events, approvals::Service& approvals,
            std::function<std::string()> current_token);
  ~EventFeed();

  void attach(Fd socket, const std::string& head, const std::string& token);
  bool is_full() const { return streams_.size() >= http::EventStreams::kMaxStreams; }

 private:
  void tick();

  store::RunLog& log_;
  store::EventBus& events_;
  std::function<std::string()> current_token_;
  std::mutex mutex_;
  std::optional<store::RunFollower> follower_;
  approvals::QuestionFollower questions_;
  std::optional<store::EventBus::Subscription> subscription_;
  http::EventStreams streams_;
};

}  // namespace odh::api
