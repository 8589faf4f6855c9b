#include "egress/resolver.h"

#include "base/detached.h"

#include "base/error.h"
#include "egress/system_network.h"

namespace odh::egress {
namespace {

constexpr int kMaxThreads = 64;
constexpr int kMaxThreadsPerGate = 8;

Resolver::Answer answer_for(const Target& target, const Resolver::LookUp& look_up) {
  try {
    return {target.address ? Addresses{*target.address} : look_up(target.host), own_addresses()};
  } catch (const std::exception& error) {
    return {.error = error.what()};
  }
}

}  // namespace

Future<Resolver::Answer> Resolver::start(const Target& target, const InFlight& of_gate) {
  Future<Answer> future(loop_);
  run_detached([this, target, of_gate, future, look_up = look_up_, mailbox = loop_.mailbox()] {
    future.set(answer_for(target, look_up));
    mailbox->post([this, of_gate] {
      --in_flight_;
      --*of_gate;
      loop_.wake(room_);
    });
  });
  ++in_flight_;
  ++*of_gate;
  return future;
}

Task<Resolver::Answer> Resolver::resolve(Target target, InFlight of_gate) {
  Answer answer;
  if (target.is_localhost_name()) {
    answer.addresses = localhost_addresses();
  } else if (target.address && is_loopback(*target.address)) {
    answer.addresses.push_back(*target.address);
  } else {
    while (in_flight_ >= kMaxThreads || *of_gate >= kMaxThreadsPerGate) co_await room_.wait();
    const Future<Answer> future = start(target, of_gate);
    answer = co_await future.get();
  }
  if (!answer.error.empty()) throw Error(answer.error);
  if (answer.addresses.empty()) throw Error(target.host + " has no address");
  co_return answer;
}

}  // namespace odh::egress
