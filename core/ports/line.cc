#include "ports/line.h"

#include <algorithm>

#include "base/descriptor_limit.h"
#include "inside/mux.h"
#include "ports/helper_message.h"

namespace odh::ports {

using egress::Task;

bool Line::is_crowded() const {
  constexpr std::size_t kMostWaiting = 1024;
  return waiting_.size() >= std::min(kMostWaiting, descriptor_limit() / 8);
}

Task<Line::Share> Line::share() {
  constexpr std::size_t kMostShares = inside::Mux::kMostStreams * 3 / 8;
  while (shares_ == kMostShares) co_await waiting_.wait();
  ++shares_;
  const auto give_back = [this](void*) {
    --shares_;
    loop.wake(waiting_);
  };
  co_return Share(this, give_back);
}

Task<Line::Reply> Line::exchange(std::string request) {
  Reply reply;
  reply.stream = std::make_unique<egress::Stream>(loop, open_());
  co_await reply.stream->write(request);
  co_await next_message(*reply.stream);  // Ready.
  Message answer = co_await next_message(*reply.stream);
  reply.body = std::move(answer.body);
  co_return std::move(reply);
}

Task<Line::Reply> Line::ask(std::string request, Patience patience) {
  if (patience == Patience::endless) return exchange(std::move(request));
  return within(loop, patience_ms_, exchange(std::move(request)),
                Error("the container does not answer"));
}

Task<egress::StreamPtr> Line::open(std::string request, Patience patience) {
  Reply reply = co_await ask(request, patience);
  inside::require_success(wire::decode<inside::Outcome>(reply.body));
  co_return std::move(reply.stream);
}

}  // namespace odh::ports
