#pragma once

#include "common/descriptors.h"
#include "kubernetes/kubeconfig.h"

namespace odh::kubernetes {

/// A share in a `kubectl proxy`, which brings the user's credentials and passes requests for one
/// namespace. All odh processes with the same place and kubeconfig use one, and it ends with the
/// last share. Thread-safe.
class Proxy {
 public:
  Proxy(const sdk::RuntimeCall& call, Place place, std::string stamp);

  /// Starts it if it does not run. Throws Unavailable.
  Fd connect(const sdk::Host& host, const sdk::RuntimeCall& call) const;
  /// The end of what it and its credential plugin have printed.
  std::string complaints() const;

  const Place place;
  const std::string stamp;

 private:
  std::string socket_;
  Fd lease_;
};

}  // namespace odh::kubernetes
