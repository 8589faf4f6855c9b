#pragma once

#include <sys/eventfd.h>

#include <functional>
#include <thread>

#include "common/descriptors.h"

namespace odh::runtime {

/// Passes a program's input on, from a thread of its own, for as long as it lives.
class Feeder {
 public:
  /// Takes a part, which is empty at the end, and says whether more is wanted.
  using Receiver = std::function<bool(std::string_view part, int cancel)>;

  Feeder(int from, Receiver to) : thread_([this, from, to = std::move(to)] { feed(from, to); }) {}
  ~Feeder() { ::eventfd_write(done_.get(), 1); }

 private:
  void feed(int from, const Receiver& to) const noexcept try {
    for (;;) {
      const std::string part = read_some(from, done_.get());
      if (!to(part, done_.get()) || part.empty()) return;
    }
  } catch (const std::exception&) {
    return;  // The program has ended.
  }

  Fd done_{::eventfd(0, EFD_CLOEXEC)};
  std::jthread thread_;
};

}  // namespace odh::runtime
