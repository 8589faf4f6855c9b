#include <odh/sandbox.h>

#include "plugin_tool/posix/claims.h"

namespace odh::plugin_tool {
namespace {

void denies_programs(const Rig& rig) {
  const std::string name = "odh-conformance-tool";
  const std::string path =
      rig.write(rig.home() + "/bin/" + name, std::string("#!/bin/sh\necho ") + kMark + "\n", 0700);
  expect_twins("run " + path, {}, rule("deny_binaries", {name}),
               [&](const Json::Object& policy) { return shows_mark(rig.run({path}, policy)); });
}

void hosts_the_guard(const Rig& rig) {
  for (const std::string space : {"user", "mnt", "pid", "ipc", "uts"}) {
    const Strings ask = {"readlink", "/proc/self/ns/" + space};
    const std::string inside = rig.run(ask).out;
    expect(inside.starts_with(space), "the sandbox has no /proc of its own");
    expect(inside != rig.run_outside(ask).out, "it shares the host's " + space + " namespace");
  }
  expect(rig.run({"sh", "-c", "echo $PPID"}).out == "1\n", "the guard is not process 1");
}

}  // namespace

std::vector<Claim> process_claims() {
  return {{ODH_ENFORCES_DENY_BINARIES, "a denied program cannot be run", denies_programs},
          {ODH_ENFORCES_GUARD, "the guard is process 1 of new namespaces", hosts_the_guard}};
}

}  // namespace odh::plugin_tool
