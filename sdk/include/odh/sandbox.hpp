// odh.sandbox/1 in C++. sandbox.h states the contract. The plugin's class needs:
//
//   static constexpr int priority;
//   Probe probe() const;
//   LaunchPlan plan(const SandboxRequest& request) const;
#pragma once

#include "plugin.hpp"
#include "sandbox.h"

namespace odh::sdk {

enum class Access : std::uint32_t {
  hidden = ODH_ACCESS_HIDDEN,
  read = ODH_ACCESS_READ,
  write = ODH_ACCESS_WRITE,
};

enum class Kind : std::uint32_t {
  folder = ODH_KIND_FOLDER,
  file = ODH_KIND_FILE,
  link = ODH_KIND_LINK,
};

struct PathRule {
  std::string path;
  Access access = Access::hidden;
  Kind kind = Kind::folder;
  std::string source;
};

struct SandboxRequest {
  std::vector<PathRule> paths;
  Strings argv;
  std::string terminal;
  std::uint32_t uid = 0, gid = 0;
  bool network_ready = false;
  // For wrappers.
  std::string workspace, private_folder, shell, command;
  Strings env, domains, denied_domains;
  std::uint32_t proxy_port = 0, caller_pid = 0;
};

struct LaunchPlan {
  Strings argv, env, files;
  // For wrappers.
  std::vector<std::pair<std::string, std::string>> private_files;  ///< Names and contents.
  std::uint16_t inner_proxy_port = 0;
  Strings kept_variables;
  std::string proxy_ports;
  Strings setup;
  std::string setup_input;
  std::vector<Strings> teardown;
};

struct Probe {
  bool works = false;
  std::string detail, fix;
  Strings enforces;
};

inline PathRule copy(const odh_path_rule& rule) {
  std::string path(view(rule.path));
  if (rule.access > ODH_ACCESS_WRITE || rule.kind > ODH_KIND_LINK) {
    throw std::runtime_error("the rule for " + path + " is of an unknown sort; upgrade the plugin");
  }
  return {std::move(path), Access{rule.access}, Kind{rule.kind}, std::string(view(rule.source))};
}

inline SandboxRequest copy(const odh_sandbox_request& request) {
  std::vector<PathRule> paths;
  paths.reserve(request.path_count);
  for (std::uint64_t i = 0; i < request.path_count; ++i) paths.push_back(copy(*request.paths[i]));
  SandboxRequest made{std::move(paths), copy(request.argv), std::string(view(request.terminal)),
                      request.uid,      request.gid,        request.network_ready != 0};
  if (!ODH_HAS(odh_sandbox_request, &request, proxy_port)) return made;
  made.workspace = view(request.workspace);
  made.private_folder = view(request.private_folder);
  made.shell = view(request.shell);
  made.command = view(request.command);
  made.env = copy(request.env);
  made.domains = copy(request.domains);
  made.denied_domains = copy(request.denied_domains);
  made.proxy_port = request.proxy_port;
  made.caller_pid = request.caller_pid;
  return made;
}

template <class Plugin>
struct SandboxInterface {
  static int32_t probe(odh_instance* instance, odh_probe_result* result,
                       const odh_sink* error) noexcept {
    return to_status(error, [&] {
      const Probe found = from_instance<const Plugin>(instance).probe();
      write(result->detail, found.detail);
      write(result->fix, found.fix);
      write_each(result->enforces, found.enforces);
      result->works = found.works ? 1 : 0;
    });
  }

  static int32_t plan(odh_instance* instance, const odh_sandbox_request* request,
                      const odh_launch_plan* sinks, const odh_sink* error) noexcept {
    return to_status(error, [&] {
      const LaunchPlan made = from_instance<const Plugin>(instance).plan(copy(*request));
      write_each(sinks->argv, made.argv);
      write_each(sinks->env, made.env);
      write_each(sinks->files, made.files);
      // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of the pointer is what is meant.
      if (!ODH_HAS(odh_launch_plan, sinks, kept_variables)) return;
      for (const auto& [name, text] : made.private_files)
        write_each(sinks->private_files, {name, text});
      if (made.inner_proxy_port != 0)
        write(sinks->inner_proxy_port, std::to_string(made.inner_proxy_port));
      write_each(sinks->kept_variables, made.kept_variables);
      if (made.proxy_ports.empty() && made.setup.empty() && made.teardown.empty()) return;
      // NOLINTNEXTLINE(bugprone-sizeof-expression): likewise.
      if (!ODH_HAS(odh_launch_plan, sinks, teardown))
        throw std::runtime_error("this odh cannot set the backend up; upgrade it");
      write(sinks->proxy_ports, made.proxy_ports);
      write_each(sinks->setup, made.setup);
      write(sinks->setup_input, made.setup_input);
      for (const Strings& step : made.teardown) {
        write_each(sinks->teardown, step);
        write(sinks->teardown, "");
      }
    });
  }

  static constexpr std::string_view id = ODH_SANDBOX_ID;
  static constexpr odh_sandbox table{sizeof(odh_sandbox), Plugin::priority, probe, plan};
};

}  // namespace odh::sdk
