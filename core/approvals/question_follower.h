#pragma once

#include <string>

#include "approvals/service.h"
#include "store/event_bus.h"

namespace odh::approvals {

/// Publishes "questions", the waiting ones' ids, when any process has changed them.
/// Not thread-safe.
class QuestionFollower {
 public:
  QuestionFollower(Service& service, store::EventBus& events)
      : service_(service), events_(events) {}

  void poll() {
    Json::Array waiting;
    for (const Question& question : service_.questions.waiting()) waiting.emplace_back(question.id);
    std::string text = Json(waiting).dump();
    if (text == published_) return;
    published_ = std::move(text);
    events_.publish("questions", [&] { return Json(waiting); });
  }

  /// For a new listener, who starts from an empty list.
  void repeat() {
    if (published_ != kEmpty) published_.clear();
  }

 private:
  static constexpr const char* kEmpty = "[]";

  Service& service_;
  store::EventBus& events_;
  std::string published_ = kEmpty;
};

}  // namespace odh::approvals
