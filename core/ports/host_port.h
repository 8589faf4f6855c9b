#pragma once

#include "base/json.h"
#include "ports/line.h"

namespace odh::ports {

/// A port of the host's loopback, offered on a container's. For the loop's thread.
class HostPort {
 public:
  HostPort(Line& line, std::uint16_t port, std::function<void()> changed)
      : line_(line), port_(port), changed_(std::move(changed)) {}

  /// Once, if at all. Until then, nothing passes.
  void open() { offer_.add(keep_offering()); }
  void refuse(std::string problem) { problem_ = std::move(problem); }

  Json describe() const;

 private:
  egress::Task<> keep_offering();
  egress::Task<> offer();
  egress::Task<> serve(egress::StreamPtr answered, Line::Share given);
  void report(const std::string& problem);

  Line& line_;
  std::uint16_t port_;
  std::function<void()> changed_;
  std::string problem_;
  egress::Crowd connections_, offer_;
};

}  // namespace odh::ports
