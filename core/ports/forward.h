#pragma once

#include "ports/line.h"
#include "ports/wishes.h"

namespace odh::ports {

/// One of a container's ports, offered on the host's loopback. For the loop's thread.
class Forward {
 public:
  Forward(Line& line, Wish wish, std::function<void()> changed)
      : wish(std::move(wish)), line_(line), changed_(std::move(changed)) {}

  /// Listens on the first of these that is free, unless it listens already. 0 is any.
  void listen(const std::vector<std::uint16_t>& candidates);
  /// With its connections.
  void close();

  std::uint16_t local() const { return local_; }
  Json describe() const;

  const Wish wish;

 private:
  egress::Task<> serve(egress::StreamPtr accepted);
  egress::Task<> pass_on(egress::Stream& client);

  Line& line_;
  std::function<void()> changed_;
  std::uint16_t local_ = 0;
  std::string problem_ = wish.problem;
  egress::Crowd connections_, listeners_;
};

}  // namespace odh::ports
