#include "runs/choice.h"

#include <odh/sandbox.h>

#include <algorithm>

namespace odh::runs {
namespace {

using plugin_host::SandboxBackend;

bool is_accepted(const Need& need, const config::Sandbox& settings) {
  return std::ranges::any_of(settings.accept_unenforced, [&](const config::Entry& entry) {
    return entry.value == "*" || entry.value == need.name;
  });
}

/// Only the guard can protect a path that is absent. One that cannot be made needs no protection.
void make_own_folders(const Locations& locations) {
  for (const auto* folder : {&locations.config_dir, &locations.data_dir, &locations.cache_dir}) {
    try {
      make_folders(*folder);
    } catch (const Error&) {
      continue;
    }
  }
}

/// Why these gaps rule a backend out; empty if they do not.
std::string objection_to(const std::string& backend, const std::vector<Need>& gaps,
                         const config::Sandbox& settings, bool named) {
  Strings rules, names;
  bool naming_would_do = true;
  for (const config::Entry& entry : settings.accept_unenforced) names.push_back(entry.value);
  for (const Need& gap : gaps) {
    const bool waivable = gap.kind == Need::Kind::workspace_default;
    if (is_accepted(gap, settings) || (named && waivable)) continue;
    naming_would_do = naming_would_do && waivable;
    rules.push_back(gap.rule);
    if (!contains(names, gap.name)) names.push_back(gap.name);
  }
  if (rules.empty()) return {};
  return "the backend " + backend + " cannot enforce " + join(rules, "; nor ") +
         ". To do without, " +
         (naming_would_do ? "name it with --backend " + backend + " or plugins.sandbox, or " : "") +
         "put this in the config's sandbox section: \"accept_unenforced\": [\"" +
         join(names, "\", \"") + "\"]";
}

}  // namespace

bool hosts_guard(const SandboxBackend& backend) {
  return contains(backend.enforces(), ODH_ENFORCES_GUARD);
}

bool uses_profile(const SandboxBackend& backend) {
  return contains(backend.enforces(), ODH_ENFORCES_PROFILE);
}

void Choice::make(plugin_host::Host& plugins, resolve::Resolver& resolver,
                  const resolve::Inputs& inputs, const Environment& host_env,
                  const protocol::Request& request) {
  if (request.second_try) plugins.forget_probes();
  const Strings names =
      request.backend.empty() ? inputs.config.plugins.sandbox : Strings{request.backend};
  const auto objection = [&](const SandboxBackend& candidate) -> std::string {
    any_works = true;
    gaps.clear();
    const bool profile = uses_profile(candidate);
    if (!inputs.config.profile.empty() && !profile && request.backend.empty()) {
      return "the backend " + candidate.name() + " takes no profile. Unset OLS_PROFILE to use it.";
    }
    const auto declares = [&](const char* name) { return contains(candidate.enforces(), name); };
    if (hosts_guard(candidate) && declares(ODH_ENFORCES_WRITES) && declares(ODH_ENFORCES_READS) &&
        declares(ODH_ENFORCES_NETWORK)) {
      return {};
    }
    if (!files) {
      make_own_folders(inputs.locations);
      files = resolver.resolve(inputs);
    }
    gaps = needs_of(inputs, *files, request, profile);
    std::erase_if(gaps, [&](const Need& need) {
      return declares(need.name.c_str()) || (profile && need.kind == Need::Kind::basic_default);
    });
    return objection_to(candidate.name(), gaps, inputs.settings,
                        profile || names != Strings{"auto"});
  };
  backend = plugins.select_sandbox(inputs.config, names, host_env, objection);
}

}  // namespace odh::runs
