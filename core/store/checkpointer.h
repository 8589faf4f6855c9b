#pragma once

#include <future>

#include "store/connection.h"

namespace odh::store {

/// Keeps a connection's write-ahead log short, syncing on a thread of its own so that writers do
/// not. Short matters: a process that opens the database alone first reads the whole log.
class Checkpointer {
 public:
  explicit Checkpointer(Connection& watched);
  /// Waits for a checkpoint that is under way, and starts none.
  ~Checkpointer();

 private:
  void committed(int pages);

  Connection& watched_;
  std::future<void> work_;
};

}  // namespace odh::store
