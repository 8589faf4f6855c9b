#pragma once

#include <memory>
#include <string>

#include "approvals/host_askers.h"
#include "approvals/questions.h"
#include "base/environment.h"
#include "base/text.h"
#include "config/config.h"

namespace odh::plugin_host {
class Host;
}

namespace odh::approvals {

using ConfigPtr = std::shared_ptr<const config::Config>;

struct ProjectSandbox {
  std::shared_ptr<const config::Sandbox> settings;
  Strings notices;  ///< What was left out, and how to review it. Safe for a terminal.
};

/// The user's settings with only what tightens them in the workspace's .odh.json.
config::Sandbox tightened(const config::Config& config, const Environment& env,
                          const std::string& workspace);

/// What a workspace's .odh.json would loosen, and where that stands.
struct Review {
  Request request;
  Decision decision;  ///< An allow if there are no changes.
};

/// Decides what the policy leaves open. Thread-safe, and does nothing until it is asked.
class Service {
 public:
  Service(store::Database& database, plugin_host::Host& plugins)
      : ledger(database), questions(database, ledger), plugins_(plugins) {}

  /// One run's GateOptions::ask. It never blocks. When its last copy is destroyed, which must be
  /// before the service is, the run's questions go away.
  AskHost ask_host(ConfigPtr config, Environment env, std::string workspace);

  /// The user's settings with the workspace's .odh.json laid over them, less any loosening that is
  /// not approved. It waits for plugins, never for a person. Throws UsageError for a bad file.
  ProjectSandbox project_sandbox(const ConfigPtr& config, const Environment& env,
                                 const std::string& workspace);

  /// Records nothing.
  Review review(const config::Config& config, const Environment& env, const std::string& workspace);
  /// Approves the workspace's changes. Throws unless they have `fingerprint` and no plugin denies
  /// them.
  Request approve(const config::Config& config, const Environment& env,
                  const std::string& workspace, const std::string& fingerprint);

  /// Records the user's approval of what was just reviewed. Throws if a plugin denies it.
  void accept(const Review& review);

  /// For a request of any kind: the plugins' verdict, with a standing approval as the answer to
  /// ask.
  Decision decide(const config::Config& config, const Environment& env, const Request& request,
                  const std::stop_token& stop = {});

  /// The waiting questions, the approvals and the latest decisions.
  Json overview();

  Ledger ledger;
  Questions questions;

 private:
  Decision wait_for_person(const Request& request, int wait_ms, const std::stop_token& stop);

  plugin_host::Host& plugins_;
  HostAskers askers_;  ///< Last, since its threads use the rest.
};

}  // namespace odh::approvals
