#pragma once

#include <functional>

#include "store/database.h"
#include "tasks/task.h"

namespace odh::tasks {

class NoSuchTask : public Error {
 public:
  using Error::Error;
};

/// The tasks in the database, through which any odh gives the server its orders. Thread-safe.
class Board {
 public:
  explicit Board(store::Database& database) : database_(database) {}

  /// Returns it with its id.
  Task add(Task task);
  /// Throws NoSuchTask.
  Task get(std::int64_t id);
  /// Newest first.
  std::vector<Task> all();
  /// Edits it in one transaction, which is undone if `edit` throws. Returns it as it then is.
  Task change(std::int64_t id, const std::function<void(Task&)>& edit);

  /// Those that have changed since `mark`, which is moved on. It starts at 0.
  std::vector<Task> changed_since(std::int64_t& mark);

  /// Forgets the oldest of the dismissed tasks that have no worktree left.
  void prune();

 private:
  void save(const Task& task);

  store::Database& database_;
};

}  // namespace odh::tasks
