#pragma once

#include <stop_token>

#include "base/poll.h"
#include "store/database.h"

namespace odh::store {

/// Tells the server, from any process, that a change to projects, environments, nodes or tasks has
/// been committed. Linux only.
void ring(const Database& database);

/// Hears the rings that follow its making. For one thread, until that is stopped.
class Doorbell {
 public:
  explicit Doorbell(const Database& database);

  /// Sleeps until a ring or a stop, or for some seconds, since whoever made a change may have been
  /// killed before it rang.
  void wait(const std::stop_token& stop) const;

 private:
  Fd watch_;
  Bell stopped_;
};

}  // namespace odh::store
