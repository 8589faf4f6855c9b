#pragma once

#include <atomic>
#include <string>
#include <thread>

#include "environments/site.h"
#include "inside/mux.h"

namespace odh::environments {

/// The connection to a container's helper, over one exec stream of its runtime. Thread-safe.
class Link {
 public:
  /// The container may use `ssh_agent`, a socket, unless that is "". A `sole` link ends the last
  /// such one, of which a node may not know that it is lost.
  Link(const Site& site, const std::string& ssh_agent, bool sole = false);
  ~Link();

  /// Connects a socket to the helper.
  void attach(Fd socket) { mux_->attach(std::move(socket)); }
  bool is_over() const { return over_; }
  /// Ends it, and says what the runtime made of that.
  std::string complaint();

 private:
  std::optional<inside::Mux> mux_;
  std::atomic<bool> over_ = false;
  std::string complaint_;
  std::jthread carrier_, exec_;
};

/// Where a server offers its link to a container.
std::string link_socket(const Site& site);

}  // namespace odh::environments
