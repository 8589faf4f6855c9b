#pragma once

#include <string>

#include "base/error.h"

namespace odh::egress {

/// Why a request was not carried out, in words for the client.
class Failure : public Error {
 public:
  /// The values are HTTP's status codes.
  enum class Kind {
    bad_request = 400,
    refused = 403,
    too_slow = 408,
    too_large = 431,
    unreachable = 502,
    busy = 503,
    no_answer = 504,
  };

  Failure(Kind kind, const std::string& message) : Error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace odh::egress
