#include "ports/line.h"

#include "inside/mux.h"

namespace odh::ports {
namespace {

using egress::Task;

Task<std::string> read_message(egress::Stream& stream) {
  constexpr std::size_t kHeader = 8, kLongest = 4096;
  const std::string header = co_await stream.read(kHeader);
  const auto size = wire::decode<std::uint32_t>(header.substr(kHeader / 2));
  if (size > kLongest) throw Error("the container's answer is too long");
  co_return co_await stream.read(size);
}

}  // namespace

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

Task<Line::Reply> Line::ask(std::string request) {
  Reply reply;
  reply.stream = std::make_unique<egress::Stream>(loop, open_());
  co_await reply.stream->write(request);
  co_await read_message(*reply.stream);  // Ready.
  reply.body = co_await read_message(*reply.stream);
  co_return std::move(reply);
}

Task<egress::StreamPtr> Line::open(std::string request) {
  Reply reply = co_await ask(request);
  inside::require_success(wire::decode<inside::Outcome>(reply.body));
  co_return std::move(reply.stream);
}

std::size_t Crowd::size() {
  tasks_.remove_if([](const Task<>& task) { return task.done(); });
  return tasks_.size();
}

void Crowd::add(Task<> task) {
  size();
  tasks_.push_back(std::move(task));
}

}  // namespace odh::ports
