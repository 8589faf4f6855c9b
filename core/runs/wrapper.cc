#include "runs/wrapper.h"

#include <filesystem>
#include <future>

#include "base/command_line.h"
#include "base/path.h"
#include "base/random.h"
#include "base/socket.h"
#include "base/spawn.h"
#include "egress/rules.h"
#include "runs/choice.h"
#include "runs/command_environment.h"
#include "runs/plain_paths.h"

namespace odh::runs {
namespace {

using protocol::Wrapping;

/// On Windows a file must inherit what the backend grants on the folder, which is owner-only.
constexpr unsigned kFileMode = kSystem == System::windows ? 0644 : 0600;
constexpr int kStepMs = 600'000;  ///< A setup may have to visit every file of the workspace.

Strings values_of(const config::Entries& entries) {
  Strings values;
  for (const config::Entry& entry : entries) values.push_back(entry.value);
  return values;
}

Fd listen_within(const plugin_host::LaunchPlan& launch) {
  for (std::uint32_t port = launch.first_proxy_port; port <= launch.last_proxy_port; ++port) {
    try {
      return listen_tcp(Endpoint::loopback_v4(port));
    } catch (const SystemError&) {
      continue;
    }
  }
  throw Error("the backend reaches a proxy only on the ports " +
              std::to_string(launch.first_proxy_port) + "-" +
              std::to_string(launch.last_proxy_port) +
              ", and none is free. Wait for another run to end.");
}

std::string as_script(const Strings& argv, const std::string& shell) {
  if (argv == shell_argv(argv.back()) && !argv.back().empty()) return argv.back();
  if (kSystem == System::windows) return windows_command_line(argv, shell);
  std::string script = "exec";
  for (const std::string& word : argv) script += " " + shell_quote(word);
  return script;
}

}  // namespace

Wrapper::PrivateFolder::PrivateFolder(const Locations& locations) {
  const std::string parent = locations.state_dir + "/runs";
  make_folders(parent);
  path = resolve_path(parent).real + "/" + to_hex(random_bytes(6));
  make_folders(path);
}

Wrapper::PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

Wrapper::Wrapper(const protocol::Request& request, const Terms& terms,
                 const plugin_host::SandboxBackend& backend, const resolve::FilePolicy& files,
                 protocol::Plan& plan)
    : folder_(terms.locations), listener_(listen_tcp(Endpoint::loopback_v4(0))) {
  const config::Sandbox& settings = *terms.settings;
  const std::string shim = Install::current().libexec_dir() + "/odh-shim" + kProgramSuffix;
  const Strings own_shim = protocol::shim_argv(shim, folder_.path);
  const bool profile = uses_profile(backend);
  plugin_host::SandboxRequest asked{.paths = plain_paths(files, folder_.path),
                                    .argv = profile ? request.argv : own_shim,
                                    .terminal = request.terminal,
                                    .uid = own_user_id(),
                                    .gid = own_group_id(),
                                    .workspace = terms.workspace,
                                    .private_folder = folder_.path,
                                    .shell = default_shell(),
                                    .env = whitelisted(terms.host_env, settings).entries(),
                                    .domains = values_of(settings.domains),
                                    .denied_domains = values_of(settings.deny_domains),
                                    .proxy_port = local_port(listener_.get()),
                                    .caller_pid = request.pid};
  asked.command = as_script(asked.argv, asked.shell);
  launch_ = backend.plan(asked);
  if (asked.proxy_port < launch_.first_proxy_port || asked.proxy_port > launch_.last_proxy_port) {
    listener_ = listen_within(launch_);
    asked.proxy_port = local_port(listener_.get());
    launch_ = backend.plan(asked);
  }
  const plugin_host::LaunchPlan& launch = launch_;
  for (const auto& [name, text] : launch.private_files)
    replace_file(join_path(folder_.path, name), text, kFileMode);
  if (profile) {
    plan.launcher = {own_shim};
    plan.wrapping = {Wrapping::Mode::shim_outside,
                     {launch.argv, launch.env, {}, request.cwd},
                     terms.limits,
                     folder_.path};
    return;
  }

  for (const auto& [path, text] : git_overlay_files(files, folder_.path))
    replace_file(path, text, kFileMode);
  Environment env(command_environment(
      terms.inputs(), files,
      {launch.inner_proxy_port != 0 ? launch.inner_proxy_port : asked.proxy_port, folder_.path,
       !egress::loopback_ports(settings).empty()}));
  point_at_caches(env, files, terms.locations.home);
  const bool sees_cwd = files.judge.judge(request.cwd, true).read.allowed;
  plan.wrapping = {Wrapping::Mode::shim_inside,
                   {request.argv, env.entries(), launch.kept_variables,
                    sees_cwd ? request.cwd : terms.workspace},
                   terms.limits,
                   folder_.path};
  plan.launcher = {launch.argv, launch.env};
}

void Wrapper::set_up(const std::function<void()>& on_wait) {
  needs_teardown_ = true;
  if (launch_.setup.empty()) return;
  auto running = std::async(std::launch::async, [&] {
    return run_captured(launch_.setup, launch_.env, kStepMs, launch_.setup_input);
  });
  while (running.wait_for(std::chrono::seconds(30)) != std::future_status::ready) on_wait();
  const Captured result = running.get();
  if (result.timed_out) throw Error("the backend did not prepare the sandbox within ten minutes");
  if (result.status == 0) return;
  throw Error("the backend could not prepare the sandbox (status " + std::to_string(result.status) +
              "): " + std::string(trim(result.err.substr(0, 2048))));
}

Wrapper::~Wrapper() {
  if (!needs_teardown_) return;
  try {
    for (const Strings& step : launch_.teardown) {
      if (run_captured(step, launch_.env, kStepMs).status != 0) break;
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its program has gone.
  }
}

}  // namespace odh::runs
