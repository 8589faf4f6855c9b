#include "cli/login_service.h"

#include <chrono>
#include <thread>

#include "access/server_lock.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/path.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "config/load.h"
#include "service/manager.h"

namespace odh::cli {
namespace {

using service::Manager;
using enum service::State::Phase;

/// Nothing if the service is not about to have one.
std::optional<std::uint16_t> await_port(const Invocation& call, const Manager& manager) {
  constexpr std::int64_t kPatienceMs = 20'000;
  for (const std::int64_t end = steady_ms() + kPatienceMs; steady_ms() < end;) {
    if (const auto port = access::server_port(call.locations)) return port;
    if (const auto phase = manager.state().phase; phase != starting && phase != running) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return std::nullopt;
}

Error not_up(const Manager& manager) {
  return Error("the login service is installed, but not running. `" + manager.log_command() +
               "` says why, and `odh service install` starts it again.");
}

/// The variables that the server would need, and that are never written to the service's file.
Strings secret_variables(const Invocation& call, const config::Config& config) {
  Strings names = service::job_for("", call.env, "").withheld;
  std::vector<config::Personal> sections = {config.personal};
  for (const auto& [name, own] : config.projects) sections.push_back(own);
  for (const config::Personal& section : sections) {
    for (const std::string& name : section.provider_keys) {
      if (!contains(names, name)) names.push_back(name);
    }
  }
  return names;
}

int report(const Invocation& call, const Manager& manager, const Strings& wanted) {
  const bool installed = manager.is_installed();
  const service::State state = installed ? manager.state() : service::State{stopped};
  const Strings lacking = installed ? manager.lacking(wanted) : Strings{};
  const int port = state.phase == running ? access::server_port(call.locations).value_or(0) : 0;
  const char* const words[] = {"unknown", "stopped", "failed", "starting", "running"};
  const std::string word = words[static_cast<int>(state.phase)];
  if (call.json) {
    print_json(Json::Object{{"manager", manager.name()},
                            {"installed", installed},
                            {"state", word},
                            {"pid", state.pid != 0 ? Json(state.pid) : Json()},
                            {"port", port != 0 ? Json(port) : Json()},
                            {"file", manager.file()},
                            {"log", manager.log_command()},
                            {"missing_variables", lacking}});
    return 0;
  }
  if (!installed) {
    print_lines("The login service is not installed. `odh service install` does that.");
    return 0;
  }
  print_lines("The login service is installed.");
  print_rows({{"State", word + (port != 0 ? " on port " + std::to_string(port) +
                                                "; `odh open` opens the dashboard"
                                          : "")},
              {"File", manager.file()},
              {"Log", manager.log_command()}});
  if (!lacking.empty()) {
    print_lines(manager.name() + " does not have " + join(lacking, ", ") +
                ", and odh stores no secret. To lend yours until you log out:\n  " +
                manager.import_command(lacking) + " && odh service install");
  }
  return 0;
}

int install(const Invocation& call) {
  const config::Config config = load_config(call);
  const Environment env = safe_env(call);
  const auto manager = Manager::of(env);
  if (access::server_port(call.locations) && manager->state().pid == 0) {
    throw Error("odh is already running, and not as the service. Stop it, and run this again.");
  }
  manager->install(
      service::job_for(Install::current().bin_dir() + "/odh", env,
                       config::named_file(call.env, call.config_flag, current_folder())));
  if (!await_port(call, *manager) && manager->state().phase != unknown) throw not_up(*manager);
  return report(call, *manager, secret_variables(call, config));
}

int uninstall(const Invocation& call) {
  const bool removed = Manager::of(safe_env(call))->uninstall();
  if (call.json) {
    print_json(Json::Object{{"removed", removed}});
  } else {
    print_lines(removed ? "The login service is stopped and removed. Environments keep running."
                        : "The login service is not installed.");
  }
  return 0;
}

int status(const Invocation& call) {
  return report(call, *Manager::of(safe_env(call)), secret_variables(call, load_config(call)));
}

}  // namespace

std::uint16_t find_server(const Invocation& call) {
  if (const auto port = access::server_port(call.locations)) return *port;
  const auto manager = kSystem == System::windows ? nullptr : Manager::of(safe_env(call));
  if (!manager || !manager->is_installed()) {
    throw Error("odh is not running. Start it with `odh serve`.");
  }
  if (const auto port = await_port(call, *manager)) return *port;
  throw not_up(*manager);
}

Commands service_commands() {
  return {{.name = "service", .summary = "Run the server whenever you are logged in"},
          {.name = "service install",
           .summary = "Install and start it, or restart it with this shell's settings",
           .json = true,
           .run = install},
          {.name = "service uninstall",
           .summary = "Stop and remove it",
           .json = true,
           .run = uninstall},
          {.name = "service status",
           .summary = "Say whether it is installed and running",
           .json = true,
           .run = status}};
}

}  // namespace odh::cli
