#pragma once

#include <memory>
#include <mutex>

#include "environments/link.h"
#include "inside/client.h"

namespace odh::environments {

/// Throws Error, with the remedy, unless its container runs.
void require_running(const Site& site);

/// Runs commands in an environment whose container has been made: over the server's link if it has
/// one, else over its own. Thread-safe.
class Shell {
 public:
  explicit Shell(const Site& site);

  /// A command as the config has it run: with its folder and variables.
  inside::Start command(Strings argv) const;
  /// The configuration that the container was made with, with the caller's variables.
  const Json& settings() const { return settings_; }
  const devcontainer::Variables& variables() const { return variables_; }

  /// Throws Error if the container is not running.
  int run(const inside::Start& start, inside::Caller caller);
  /// The same, with its output as the site's progress.
  int run_shown(const inside::Start& start, int in = -1);

  /// Exchanges commits with the host, if there are any.
  void exchange_commits();
  /// For every start of one that is away. Fills its workspace, if that is empty.
  void send_branch();
  /// For its git. It refers to this shell.
  checkouts::RunInside for_git();

 private:
  Fd connect();

  const Site& site_;
  const devcontainer::Variables variables_;
  const Json settings_;
  const std::string ssh_agent_;
  std::mutex mutex_;
  std::unique_ptr<Link> own_;
};

}  // namespace odh::environments
