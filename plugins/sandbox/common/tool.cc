#include "common/tool.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

#include "common/json_object.h"
#include "common/paths.h"
#include "common/settings_text.h"
#include "common/system.h"

namespace odh::sandbox {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSettings = "settings.json";

/// Whether a variable would reconfigure a backend, or give it a proxy of its own.
bool steers_backend(std::string_view entry) {
  const std::string_view name = entry.substr(0, entry.find('='));
  return name.starts_with("NONO_") || name.starts_with("SRT_") || name.starts_with("FENCE_") ||
         name.ends_with("_PROXY") || name.ends_with("_proxy");
}

struct TrialFolder {
  TrialFolder() {
    if (!fs::create_directory(path)) throw std::runtime_error("cannot make a folder in /tmp");
    fs::permissions(path, fs::perms::owner_all);
    if (!fs::is_empty(path)) throw std::runtime_error("another user has put a file in " + path);
  }
  TrialFolder(const TrialFolder&) = delete;
  ~TrialFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  std::string path =
      fs::canonical("/tmp").string() + "/odh-probe-" + std::to_string(std::random_device()());
};

}  // namespace

Tool::Tool(sdk::Host host, std::string_view config, Facts facts)
    : host_(host),
      facts_(std::move(facts)),
      profile_(JsonObject(config).only({"profile"}).text("profile")) {}

std::string Tool::path() const {
  std::string found = host_.find_program(facts_.program);
  if (found.empty()) throw std::runtime_error(facts_.program + " is not on the PATH");
  return found;
}

std::string Tool::settings_file(const sdk::SandboxRequest& request) const {
  if (!has_profile()) return request.private_folder + "/" + kSettings;
  if (!profile_.starts_with('/') && facts_.takes_profile_names) return profile_;
  // An empty file would silently give a program's defaults.
  std::error_code code;
  if (!profile_.starts_with('/') || fs::file_size(profile_, code) == 0 || code) {
    throw std::runtime_error("its profile " + profile_ +
                             " is missing or empty, or is not a regular file");
  }
  return profile_;
}

sdk::LaunchPlan Tool::finish(sdk::LaunchPlan plan, const sdk::SandboxRequest& request,
                             std::string (*settings)(const sdk::SandboxRequest&)) const {
  for (const std::string& entry : request.env) {
    // With a profile the command inherits this environment. Otherwise the shim brings its own.
    const bool basic = entry.starts_with("PATH=") || entry.starts_with("HOME=");
    if (basic || (has_profile() && !steers_backend(entry))) plan.env.push_back(entry);
  }
  if (!has_profile()) plan.private_files.emplace_back(kSettings, checked_json(settings(request)));
  return plan;
}

sdk::Strings Tool::probe_environment() const {
  std::string search = "PATH=";
  for (const std::string& helper : facts_.helpers) {
    const std::string found = host_.find_program(helper);
    if (!found.empty()) search += fs::path(found).parent_path().string() + ":";
  }
  sdk::Strings env = {search + "/usr/local/bin:/usr/bin:/bin"};
  for (const std::string name : {"HOME", "XDG_CONFIG_HOME"}) {
    if (const char* value = std::getenv(name.c_str())) env.push_back(name + "=" + value);
  }
  return env;
}

std::string Tool::ask(const std::string& flag) const {
  return host_.run({{path(), flag}, probe_environment()}).out;
}

std::string Tool::run_trial(const Planner& plan) const {
  const TrialFolder folder;
  const std::string libexec = fs::canonical(host_.libexec_dir()).string();
  sdk::SandboxRequest request{
      .private_folder = folder.path, .shell = "/bin/sh", .env = probe_environment()};
  for (const char* system : {"/System", "/bin", "/etc", "/lib", "/lib64", "/nix", "/opt/homebrew",
                             "/private/etc", "/usr"}) {
    if (fs::exists(system)) request.paths.push_back({system, sdk::Access::read});
  }
  request.paths.insert(request.paths.end(),
                       {{libexec, sdk::Access::read}, {folder.path, sdk::Access::read}});
  request.command =
      has_profile() ? "true" : "exec " + shell_quoted(libexec + "/odh-shim") + " check";
  request.proxy_port = 9;  // Nothing connects.
  sdk::LaunchPlan launch = plan(request);
  for (const auto& [name, text] : launch.private_files)
    std::ofstream(folder.path + "/" + name) << text;
  launch.argv.insert(launch.argv.begin(),
                     {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", folder.path});
  const sdk::Outcome trial = host_.run({launch.argv, launch.env, {}, 8000});
  if (trial.timed_out) throw std::runtime_error("a trial sandbox did not start within 8 s");
  if (trial.status == 0 && (has_profile() || trial.out.find("started") != std::string::npos))
    return trial.out;
  const std::string said =
      trial.err.substr(0, std::min<std::size_t>(trial.err.find_last_not_of('\n') + 1, 600));
  throw std::runtime_error("a trial sandbox failed with status " + std::to_string(trial.status) +
                           ": " + said);
}

sdk::Probe Tool::probe(const std::function<std::string()>& vet, const Planner& plan,
                       sdk::Strings enforces, std::string* printed) const {
  if (kOnWindows)
    return {false, "it needs Linux or macOS", "use srt-win on Windows, or run odh in WSL 2"};
  std::string fix = facts_.install;
  try {
    const std::string version = vet();
    if (has_profile())
      fix = "check plugin." + facts_.program + ".profile and OLS_PROFILE, or " + fix;
    const std::string out = run_trial(plan);
    if (printed != nullptr) *printed = out;
    if (has_profile())
      return {true, version + ", with the profile " + profile_, "", {ODH_ENFORCES_PROFILE}};
    return {true, version, "", std::move(enforces)};
  } catch (const std::runtime_error& error) {
    return {false, error.what(), fix};
  }
}

}  // namespace odh::sandbox
