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
};

struct LaunchPlan {
  Strings argv, env, files;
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
  return {std::move(paths), copy(request.argv), std::string(view(request.terminal)),
          request.uid,      request.gid,        request.network_ready != 0};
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
    });
  }

  static constexpr std::string_view id = ODH_SANDBOX_ID;
  static constexpr odh_sandbox table{sizeof(odh_sandbox), Plugin::priority, probe, plan};
};

}  // namespace odh::sdk
