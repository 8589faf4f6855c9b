#pragma once

#include <string>
#include <utility>

#include "base/error.h"

namespace odh::devcontainer {

/// One limit on many steps together, each of which is small enough alone.
class Budget {
 public:
  Budget(std::size_t most, std::string refusal) : left_(most), refusal_(std::move(refusal)) {}

  /// Throws UsageError, with the refusal, if that is more than is left.
  void spend(std::size_t amount) {
    if (amount > left_) throw UsageError(refusal_);
    left_ -= amount;
  }

 private:
  std::size_t left_;
  std::string refusal_;
};

}  // namespace odh::devcontainer
