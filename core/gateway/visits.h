#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>

#include "egress/loop.h"

namespace odh::gateway {

using egress::Task;

/// Gives the access token of the moment; "" lets nobody in.
using CurrentToken = std::function<std::string()>;

/// Long-lived connections, each of which ends once the token that let it in has been replaced.
/// Only for the loop.
class Visits {
 public:
  Visits(egress::Loop& loop, CurrentToken current_token)
      : loop_(loop), current_token_(std::move(current_token)) {}

  /// A failure of `visit` is dropped. So is `visit`, a moment after its end.
  void add(std::string token, Task<> visit);

 private:
  struct Visit {
    std::string token;
    Task<> task;
  };
  Task<> sweep();

  egress::Loop& loop_;
  CurrentToken current_token_;
  std::list<Visit> visits_;
  std::optional<Task<>> sweeping_;
};

}  // namespace odh::gateway
