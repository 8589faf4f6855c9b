#include "gateway/upstreams.h"

#include "http/message.h"

namespace odh::gateway {
namespace {

struct Attempt {
  Dialled dialled;
  std::string failure;
};

Attempt attempt(const Dial& dial, const std::string& environment) try {
  return {dial(environment)};
} catch (const std::exception& error) {
  return {{}, error.what()};
}

}  // namespace

egress::Task<Upstream> Upstreams::connect(std::string environment) {
  std::shared_ptr<void>& seats = seats_[environment];
  if (!seats) seats = std::make_shared<char>();
  if (seats.use_count() > kMostConnections) {
    throw http::Refusal(503, "this environment has " + std::to_string(kMostConnections) +
                                 " connections already. Close some of its tabs or terminals.");
  }
  // One seat, which is taken until both the attempt and the connection are over.
  const std::shared_ptr<void> seat = std::make_shared<std::shared_ptr<void>>(seats);
  const egress::Future<Attempt> future(loop_);
  dialling_.add([this, future, environment, seat] { future.set(attempt(dial_, environment)); });
  Attempt made = co_await future.get();
  if (!made.dialled.socket) throw http::Refusal(503, made.failure);
  Upstream upstream{std::make_unique<egress::Stream>(loop_, std::move(made.dialled.socket)),
                    made.dialled.authorization, made.dialled.workspace, seat};
  co_return std::move(upstream);
}

}  // namespace odh::gateway
