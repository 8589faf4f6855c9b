#include "plugin_host/host.h"

#include <algorithm>
#include <future>

#include <odh/sandbox.h>

#include "base/path.h"
#include "plugin_host/catalog.h"
#include "plugin_host/problem.h"
#include "plugin_host/recipe.h"
#include "plugin_host/runtime_call.h"
#include "plugin_host/sandbox_adapter.h"
#include "plugin_host/trust.h"

namespace odh::plugin_host {
namespace {

std::string none_works(const PluginFiles& files, Strings reasons) {
  for (const PluginFile& file : files) {
    if (file.state != PluginFile::State::broken) continue;
    reasons.push_back(unusable(file, file.about.problem, file.about.fix));
  }
  if (reasons.empty()) return "no sandbox plugin is installed. Reinstall odh.";
  return "no sandbox backend works here:\n  " + join(reasons, "\n  ");
}

}  // namespace

Host::Host(Locations locations, const Install& install)
    : locations_(std::move(locations)),
      install_(install),
      memory_(locations_.state_dir + "/plugins.json", install),
      loader_(install) {}

/// A remembered failure may steer the choice, but is never the reason why a command fails.
template <class Choose>
auto Host::choose_from_files(const config::Config& config, Choose choose) {
  memory_.refresh();
  const bool had_failures = memory_.has_failures();
  try {
    return choose(scan(config, locations_, install_, memory_));
  } catch (const Error&) {
    if (!had_failures) throw;
  }
  memory_.forget_failures();
  return choose(scan(config, locations_, install_, memory_));
}

Probe Host::probe(const Recipe& recipe) {
  Probe result;
  try {
    result = SandboxAdapter(loader_.fresh(recipe)).probe();
  } catch (const Problem& problem) {
    result = {false, problem.reason, problem.fix};
  }
  memory_.remember(recipe.file.path, recipe.probe_key(), result);
  return result;
}

std::shared_ptr<const SandboxBackend> Host::working_backend(const Recipe& recipe,
                                                            const Objection& objection,
                                                            Strings& reasons) {
  std::optional<Probe> result = memory_.probe(recipe.file.path, recipe.probe_key());
  if (!result) result = probe(recipe);
  try {
    if (result->works) {
      auto backend =
          std::make_shared<SandboxAdapter>(loader_.shared(recipe), std::move(result->enforces));
      std::string against = objection ? objection(*backend) : "";
      if (against.empty()) return backend;
      reasons.push_back(std::move(against));
    } else {
      reasons.push_back(unusable(recipe.file, result->detail, result->fix));
    }
  } catch (const Problem& problem) {
    reasons.push_back(unusable(recipe.file, problem.reason, problem.fix));
  }
  return nullptr;
}

std::shared_ptr<const SandboxBackend> Host::select_sandbox(const config::Config& config,
                                                           const Strings& names,
                                                           const Environment& env,
                                                           const Objection& objection) {
  return choose_from_files(config, [&](const PluginFiles& files) {
    Strings reasons;
    if (names == Strings{"auto"}) {
      for (const PluginFile* file : by_priority(files)) {
        if (auto found = working_backend(recipe_for(*file, config, env), objection, reasons))
          return found;
      }
      throw Error(none_works(files, reasons));
    }
    for (const std::string& name : names) {
      const PluginFile* file = find_named(files, name, ODH_SANDBOX_ID);
      if (file == nullptr) {
        reasons.push_back(unknown_plugin(files, name, ODH_SANDBOX_ID));
      } else if (auto found = working_backend(recipe_for(*file, config, env), objection, reasons)) {
        return found;
      }
    }
    throw Error(reasons.size() == 1 ? reasons.front() : none_works({}, reasons));
  });
}

Probe Host::probe_runtime(const Recipe& recipe, const Environment& env, bool anew) {
  std::string key = ODH_RUNTIME_ID + recipe.key();
  for (const std::string& name : recipe.file.about.runtime.variables) key += "\n" + env.get(name);
  if (auto known = memory_.probe(recipe.file.path, key); known && !anew) return std::move(*known);
  Probe result;
  try {
    result = plugin_host::probe_runtime(loader_.shared(recipe), env);
  } catch (const Problem& problem) {
    result = {false, problem.reason, problem.fix};
  }
  memory_.remember(recipe.file.path, key, result);
  return result;
}

ChosenRuntime Host::select_runtime(const config::Config& config, const Environment& env,
                                   bool companion) {
  return choose_from_files(config, [&](const PluginFiles& files) {
    auto order = runtimes_by_priority(files, companion);
    if (const std::string& name = config.plugins.runtime; name != "auto") {
      const PluginFile* named = find_named(files, name, ODH_RUNTIME_ID);
      if (named == nullptr) throw Error(unknown_plugin(files, name, ODH_RUNTIME_ID));
      if (named->about.runtime.companion == companion) order = {named};
    }
    Strings reasons;
    for (const PluginFile* file : order) {
      const Recipe recipe = recipe_for(*file, config, env);
      Probe found = probe_runtime(recipe, env, false);
      if (found.works) return ChosenRuntime{loader_.shared(recipe), std::move(found.enforces)};
      reasons.push_back(file->about.name + ": " + found.detail + ". " + found.fix);
    }
    if (reasons.empty())
      throw Error("no plugin for this kind of environment is installed. Reinstall odh.");
    throw Error(reasons.size() == 1
                    ? reasons.front()
                    : "no container runtime works here:\n  " + join(reasons, "\n  "));
  });
}

std::shared_ptr<const Instance> Host::open(const config::Config& config, const std::string& name,
                                           std::string_view interface, const Environment& env) {
  return choose_from_files(config, [&](const PluginFiles& files) {
    const PluginFile* file = find_named(files, name, interface);
    if (file == nullptr) throw Error(unknown_plugin(files, name, interface));
    try {
      return loader_.shared(recipe_for(*file, config, env));
    } catch (const Problem& problem) {
      throw Error(unusable(*file, problem.reason, problem.fix));
    }
  });
}

PluginFiles Host::list(const config::Config& config, const Environment& env) {
  const auto examine = [&](PluginFile& file) {
    try {
      // The folders above a remembered file may have changed hands since.
      open_trusted(file.path, install_);
      if (file.about.offers(ODH_SANDBOX_ID)) {
        file.probe = probe(recipe_for(file, config, env));
      } else if (file.about.offers(ODH_RUNTIME_ID)) {
        Environment asked = env;
        if (config.plugins.runtime == file.about.name)
          asked.set(ODH_RUNTIME_PLACE, env.get(ODH_RUNTIME_PLACE));
        file.probe = probe_runtime(recipe_for(file, config, env), asked, true);
      }
    } catch (const Problem& problem) {
      file.state = PluginFile::State::broken;
      file.about.problem = problem.reason;
      file.about.fix = problem.fix;
    }
  };
  memory_.refresh();
  PluginFiles files = scan(config, locations_, install_, memory_);
  // Side by side, since most probes wait for another program.
  std::vector<std::future<void>> probes;
  for (PluginFile& file : files) {
    if (file.state == PluginFile::State::ok)
      probes.push_back(std::async(std::launch::async, examine, std::ref(file)));
  }
  for (std::future<void>& it : probes) it.get();
  return files;
}

Environment without_path_entries_in(Environment env, const std::string& folder) {
  const std::string path = env.get("PATH");
  Strings kept;
  for (const std::string& entry : path_list(path)) {
    if (is_absolute(entry) && !resolve_path(entry).passes_through(folder)) kept.emplace_back(entry);
  }
  env.set("PATH", join(kept, kSystem == System::windows ? ";" : ":"));
  env.distrust(folder);
  return env;
}

}  // namespace odh::plugin_host
