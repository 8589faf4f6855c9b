#include "runs/wrapper.h"

#include <netinet/in.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/path.h"
#include "base/spawn.h"
#include "egress/rules.h"
#include "runs/choice.h"
#include "runs/command_environment.h"
#include "runs/plain_paths.h"

namespace odh::runs {
namespace {

using protocol::Wrapping;

std::uint16_t port_of(const Fd& listener) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  check(::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size),
        "cannot find the proxy's port");
  return ntohs(address.sin_port);
}

Strings values_of(const config::Entries& entries) {
  Strings values;
  for (const config::Entry& entry : entries) values.push_back(entry.value);
  return values;
}

std::string as_script(const Strings& argv, const std::string& shell) {
  if (argv.size() == 3 && argv[0] == shell && argv[1] == "-c")
    return argv[2].empty() ? ":" : argv[2];
  std::string script = "exec";
  for (const std::string& word : argv) script += " " + shell_quote(word);
  return script;
}

}  // namespace

Wrapper::PrivateFolder::PrivateFolder(const Locations& locations) {
  const std::string parent = locations.state_dir + "/runs";
  make_folders(parent);
  path = resolve_path(parent).real + "/XXXXXX";
  if (::mkdtemp(path.data()) == nullptr) throw_errno("cannot make a folder in " + parent);
}

Wrapper::PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

Wrapper::Wrapper(const protocol::Request& request, const Terms& terms,
                 const plugin_host::SandboxBackend& backend, const resolve::FilePolicy& files,
                 protocol::Plan& plan)
    : folder_(terms.locations),
      listener_(egress::listen_tcp(egress::localhost_addresses().front(), 0)) {
  const config::Sandbox& settings = *terms.settings;
  const std::string shim = Install::current().libexec_dir() + "/odh-shim";
  const bool profile = uses_profile(backend);
  plugin_host::SandboxRequest asked{.paths = plain_paths(files, folder_.path),
                                    .argv = profile ? request.argv : Strings{shim},
                                    .terminal = request.terminal,
                                    .uid = ::geteuid(),
                                    .gid = ::getegid(),
                                    .workspace = terms.workspace,
                                    .private_folder = folder_.path,
                                    .shell = default_shell(),
                                    .env = whitelisted(terms.host_env, settings).entries(),
                                    .domains = values_of(settings.domains),
                                    .denied_domains = values_of(settings.deny_domains),
                                    .proxy_port = port_of(listener_)};
  asked.command = as_script(asked.argv, asked.shell);
  plugin_host::LaunchPlan launch = backend.plan(asked);
  for (const auto& [name, text] : launch.private_files)
    replace_file(join_path(folder_.path, name), text);
  if (profile) {
    plan.launcher = {{shim}};
    plan.wrapping = {
        Wrapping::Mode::shim_outside, {launch.argv, launch.env, {}, request.cwd}, terms.limits};
    return;
  }

  for (const auto& [path, text] : git_overlay_files(files, folder_.path)) replace_file(path, text);
  Environment env(command_environment(
      terms.inputs(), files,
      {launch.inner_proxy_port != 0 ? launch.inner_proxy_port : asked.proxy_port, folder_.path,
       !egress::loopback_ports(settings).empty()}));
  point_at_caches(env, files, terms.locations.home);
  const bool sees_cwd = files.judge.judge(request.cwd, true).read.allowed;
  plan.wrapping = {Wrapping::Mode::shim_inside,
                   {request.argv, env.entries(), launch.kept_variables,
                    sees_cwd ? request.cwd : terms.workspace},
                   terms.limits};
  launch.argv.insert(launch.argv.begin(), {shim, "keep", folder_.path});
  // A first bash with a socket as stdin takes it for a remote login, and runs ~/.bashrc.
  launch.env.emplace_back("SHLVL=1");
  plan.launcher = {std::move(launch.argv), std::move(launch.env)};
}

}  // namespace odh::runs
