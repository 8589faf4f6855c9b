#include "guard/reporter.h"

#include <poll.h>

namespace odh::guard {
namespace {

bool first_time(std::set<std::string>& seen, std::string key) {
  return seen.size() < protocol::kMaxDenials && seen.insert(std::move(key)).second;
}

}  // namespace

template <class T>
void Reporter::post(const T& message) {
  unsent_.push_back({T::kType, wire::encode(message)});
  send_unsent();
}

void Reporter::denied(const Denial& denial, bool urgent) {
  // Counted apart, so that a flood of the ordinary kind cannot crowd out an urgent one.
  if (first_time(urgent ? urgent_ : ordinary_, denial.kind + denial.target)) {
    post(protocol::Denied{denial, urgent});
  }
}

void Reporter::dialled(const protocol::Dialled& attempt) {
  if (first_time(dialled_, attempt.address + " " + std::to_string(attempt.port))) post(attempt);
}

void Reporter::return_terminal() {
  if (!has_unsent() || !unsent_.back().is<protocol::ReturnTerminal>())
    post(protocol::ReturnTerminal{});
}

void Reporter::send_unsent(int patience_ms) {
  // A socket counts as writable while three quarters of its buffer are free: room for any of these.
  for (pollfd room{channel_.fd(), POLLOUT}; has_unsent() && ::poll(&room, 1, patience_ms) > 0;) {
    channel_.send_raw(unsent_.front().type, unsent_.front().body, {});
    unsent_.pop_front();
  }
}

}  // namespace odh::guard
