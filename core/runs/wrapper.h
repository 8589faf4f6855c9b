#pragma once

#include <functional>

#include "runs/terms.h"

namespace odh::runs {

/// What the server holds for a run whose backend hosts no guard.
class Wrapper {
 public:
  /// Completes `plan`. Throws Error.
  Wrapper(const protocol::Request& request, const Terms& terms,
          const plugin_host::SandboxBackend& backend, const resolve::FilePolicy& files,
          protocol::Plan& plan);
  Wrapper(const Wrapper&) = delete;
  /// Runs the backend's teardown, if it was set up.
  ~Wrapper();

  /// Runs the backend's setup, if it has one, and calls `on_wait` now and then. Throws Error.
  void set_up(const std::function<void()>& on_wait);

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
  plugin_host::LaunchPlan launch_;
  bool needs_teardown_ = false;
};

}  // namespace odh::runs
