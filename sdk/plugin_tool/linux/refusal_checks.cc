#include "base/files.h"
#include "plugin_host/runtime_call.h"
#include "plugin_tool/linux/runtime_trial.h"
#include "runtimes/descriptions.h"

namespace odh::plugin_tool {
namespace {

void expect_refused(const RuntimeTrial& trial, const runtimes::Workload& workload,
                    const std::string& flaw) {
  const bool refused = fails([&] { trial.runtime->create(workload, {}); });
  const bool left = trial.runtime->inspect(workload.name).has_value();
  if (left) trial.runtime->remove(workload.name, true, {});
  expect(refused && !left, "it creates a workload " + flaw);
}

void refuses_missing_sources(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  runtimes::Workload workload = trial.workload(trial.other_name);
  const std::string source = trial.folder + "/open/missing";
  workload.mounts = {trial.mount_of(source, "/missing")};
  expect_refused(trial, workload, "whose mount's source does not exist");
  expect(file_type(source) == FileType::missing, "it made the missing source");
  if (!trial.remote) return;
  // The other machine's folder of that name must not stand in for it.
  workload.mounts = {{"bind", "/etc", "/bound"}};
  expect_refused(trial, workload, "with a bind, though it is remote");
}

void refuses_unknown_members(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  Json request = runtimes::request_of(trial.workload(trial.other_name));
  request.as_object().emplace_back("restriction_of_a_later_odh", true);
  const Environment env = Environment::current();
  std::string reason;
  try {
    plugin_host::RuntimeCall(trial.instance, env, 30'000).run(&odh_runtime::create, request);
    trial.runtime->remove(trial.other_name, true, {});
  } catch (const Error& error) {
    reason = error.what();
  }
  expect(reason.find("restriction_of_a_later_odh") != std::string::npos,
         "it does not refuse, by name, a member that it cannot know");
}

void keeps_fields_apart(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  runtimes::Workload workload = trial.workload(trial.other_name);
  workload.image = "--label=flag";
  workload.entrypoint = {"sh"};
  workload.command = {trial.image};
  expect_refused(trial, workload, "whose image is a flag");

  // Each is to be refused or taken as it stands.
  const auto try_with = [&](const runtimes::Workload& odd, const std::string& script) {
    if (fails([&] { trial.runtime->create(odd, {}); })) return;
    const Captured ran = trial.run(odd.name, {.argv = {"sh", "-c", script + " && echo yes"}});
    trial.runtime->remove(odd.name, true, {});
    expect(ran.out == "yes\n", "a string became another field: `" + script + "` fails");
  };
  workload = trial.workload(trial.other_name);
  workload.mounts = {trial.mount_of(trial.folder + "/open", "/one,target=/two")};
  try_with(workload, "test -d /one,target=/two && test ! -e /two");
  workload = trial.workload(trial.other_name);
  workload.env = {{"ONE", "1\nTWO=2"}};
  try_with(workload, "test ${#ONE} = 7 && test -z \"$TWO\"");
}

}  // namespace

IsolatedChecks refusal_checks() {
  return {{"missing-source", "a missing source of a mount is an error", refuses_missing_sources},
          {"unknown-member", "it refuses a request that it does not understand",
           refuses_unknown_members},
          {"fields", "no string becomes a flag or another field", keeps_fields_apart}};
}

}  // namespace odh::plugin_tool
