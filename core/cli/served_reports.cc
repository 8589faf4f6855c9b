#include "cli/served_reports.h"

#include <filesystem>

#include "base/files.h"
#include "base/path.h"
#include "base/random.h"
#include "cli/config_report.h"
#include "cli/doctor.h"
#include "cli/setup.h"
#include "runs/allowing.h"

namespace odh::cli {
namespace {

/// The server as it was started.
class Server {
 public:
  Server(const Invocation& call, Services& services) : call_(call), services_(services) {}

  Json plugins(const std::string& /*workspace*/) const {
    return to_json(services_.plugins.list(*config_now(), env_));
  }

  Json config(const std::string& workspace) const {
    return config_report(
        *config_now(),
        workspace.empty() ? std::nullopt : config::load_project(workspace, call_.locations.home));
  }

  Json doctor(const std::string& workspace) const {
    if (!workspace.empty()) return to_json(examine(workspace));
    // The server's own folder may be the home folder or the root, and is nobody's project.
    const auto empty =
        std::filesystem::temp_directory_path() / ("odh-doctor-" + to_hex(random_bytes(8)));
    make_folders(with_slashes(empty.string()));
    const std::shared_ptr<void> removal(nullptr, [&](void*) {
      std::error_code ignored;
      std::filesystem::remove(empty, ignored);
    });
    return to_json(examine(resolve_path(with_slashes(empty.string())).real));
  }

  void allow(const std::string& workspace, const store::LoggedDenial& denial) const {
    runs::allow(services_.runs.facilities(), config_now(), env_for(workspace), workspace, denial);
  }

 private:
  approvals::ConfigPtr config_now() const {
    return services_.configs.get(call_.env, call_.config_flag, cwd_);
  }
  Environment env_for(const std::string& workspace) const {
    return plugin_host::without_path_entries_in(env_, workspace);
  }

  Findings examine(const std::string& workspace) const try {
    const approvals::ConfigPtr config = config_now();
    const Environment env = env_for(workspace);
    plugin_host::Host& host = services_.plugins;
    host.forget_failures();
    return run_checks({call_, *config, workspace, workspace, env, host, host.list(*config, env)});
  } catch (const UsageError& error) {
    return {{"config", Finding::Status::failed, error.what()}};
  }

  const Invocation& call_;
  Services& services_;
  std::string cwd_ = current_folder();
  Environment env_ = safe_env(call_);
};

}  // namespace

api::Reports served_reports(const Invocation& call, Services& services) {
  const auto server = std::make_shared<Server>(call, services);
  return {std::bind_front(&Server::plugins, server), std::bind_front(&Server::doctor, server),
          std::bind_front(&Server::config, server)};
}

api::Allow served_allow(const Invocation& call, Services& services) {
  return std::bind_front(&Server::allow, Server(call, services));
}

}  // namespace odh::cli
