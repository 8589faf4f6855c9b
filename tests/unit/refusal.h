#pragma once

#include <string>

#include "base/error.h"

namespace odh::testing {

/// The message of the Error that `action` throws; "" if it throws none.
template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace odh::testing
