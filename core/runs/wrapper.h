#pragma once

#include "runs/terms.h"

namespace odh::runs {

/// What the server holds for a run whose backend hosts no guard.
class Wrapper {
 public:
  /// Completes `plan`. Throws Error.
  Wrapper(const protocol::Request& request, const Terms& terms,
          const plugin_host::SandboxBackend& backend, const resolve::FilePolicy& files,
          protocol::Plan& plan);

  /// The proxy's, on the host's loopback.
  Fd take_listener() { return std::move(listener_); }

 private:
  /// It lies in the state folder, where no sandbox can write.
  struct PrivateFolder {
    explicit PrivateFolder(const Locations& locations);
    PrivateFolder(const PrivateFolder&) = delete;
    ~PrivateFolder();
    std::string path;
  };

  PrivateFolder folder_;
  Fd listener_;
};

}  // namespace odh::runs
