#pragma once

#include <functional>

#include <odh/sandbox.hpp>

namespace odh::sandbox {

inline sdk::Strings proxy_variables() {
  return {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"};
}

/// Someone else's sandbox program, and what its plugin has in common with the others.
class Tool {
 public:
  struct Facts {
    std::string program, install;
    sdk::Strings helpers;  ///< Programs that it looks for on the PATH.
    bool takes_profile_names = false;
  };
  using Planner = std::function<sdk::LaunchPlan(const sdk::SandboxRequest&)>;

  /// Throws for a setting other than "profile".
  Tool(sdk::Host host, std::string_view config, Facts facts);

  /// These two throw if the program or the profile's file is missing.
  std::string path() const;
  /// The user's profile, or else the private file that finish() adds.
  std::string settings_file(const sdk::SandboxRequest& request) const;
  bool has_profile() const { return !profile_.empty(); }

  /// Adds the environment, and the settings unless the user has a profile.
  sdk::LaunchPlan finish(sdk::LaunchPlan plan, const sdk::SandboxRequest& request,
                         std::string (*settings)(const sdk::SandboxRequest&)) const;

  /// What the program prints for one flag.
  std::string ask(const std::string& flag) const;

  /// Runs a plan that does nothing. `vet` comes first, and returns the version or throws.
  /// If it is given, `printed` gets what `odh-shim check` said inside.
  sdk::Probe probe(const std::function<std::string()>& vet, const Planner& plan,
                   sdk::Strings enforces, std::string* printed = nullptr) const;

 private:
  sdk::Strings probe_environment() const;
  std::string run_trial(const Planner& plan) const;

  sdk::Host host_;
  Facts facts_;
  std::string profile_;
};

}  // namespace odh::sandbox
