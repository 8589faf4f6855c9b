#include "plugin_tool/runtime_checks.h"

#include <filesystem>

#include "base/files.h"
#include "base/random.h"
#include "plugin_host/runtime_call.h"
#include "plugin_tool/linux/runtime_trial.h"

namespace odh::plugin_tool {
namespace {

namespace fs = std::filesystem;

void works_here(const Loaded& plugin) {
  Environment env = Environment::current();
  env.set(ODH_RUNTIME_PLACE, env.get(ODH_RUNTIME_PLACE));
  const plugin_host::Probe found = plugin_host::probe_runtime(plugin.create(), env);
  expect(found.works, found.detail + ". " + found.fix);
}

void removes(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  for (const std::string& name : {trial.name, trial.other_name}) {
    trial.runtime->remove(name, true, {});
    expect(!trial.runtime->inspect(name), "a workload is still there after it was removed");
  }
  for (const runtimes::Container& it : trial.runtime->list()) {
    expect(it.name != trial.name, "a workload is still listed after it was removed");
  }
  trial.runtime->stop(trial.name, {});
  expect(fails([&] { trial.runtime->start(trial.name, {}); }), "it starts a workload that is gone");
}

/// With a subfolder that any user of a container can write.
std::string make_folder(const std::string& name) {
  const fs::path folder = fs::canonical(fs::temp_directory_path()) / name;
  expect(fs::create_directory(folder), folder.string() + " exists already");
  fs::permissions(folder, fs::perms::owner_all | fs::perms::group_exec | fs::perms::others_exec);
  fs::create_directory(folder / "open");
  fs::permissions(folder / "open", fs::perms::all);
  return folder;
}

}  // namespace

IsolatedChecks runtime_checks() {
  IsolatedChecks all = {{"probe", "its engine works here", works_here}};
  for (const IsolatedChecks& group : {image_checks(), refusal_checks(), workload_checks()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  all.push_back({"remove", "a removed workload is gone, and can be removed again", removes});
  return all;
}

void run_runtime_checks(Candidate plugin, const std::string& image, const std::string& engine,
                        Findings& findings) {
  const std::string name = "odh-plugin-test-" + to_hex(random_bytes(6));
  const std::string folder = make_folder(name);
  plugin.subject =
      Json(Json::Object{{"image", image}, {"engine", engine}, {"name", name}, {"folder", folder}})
          .dump();
  const IsolatedChecks checks = runtime_checks();
  for (const IsolatedCheck& check : checks) {
    run_isolated({check}, plugin, findings);
    if (findings.back().status != Finding::Status::failed) continue;
    // The checks that follow these depend on them.
    if (check.name == "create") run_isolated({checks.back()}, plugin, findings);
    if (contains({"probe", "image", "create"}, check.name)) break;
  }
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

}  // namespace odh::plugin_tool
