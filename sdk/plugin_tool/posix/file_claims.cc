#include <odh/sandbox.h>

#include <filesystem>

#include "base/files.h"
#include "plugin_tool/posix/claims.h"

namespace odh::plugin_tool {
namespace {

using Policy = Json::Object;

/// Judged from outside: a write that lands in the sandbox's own copy harms nothing.
bool writes(const Rig& rig, const std::string& path, const Policy& policy) {
  rig.run({"sh", "-c", R"(echo "$0" > "$1")", kMark, path}, policy);
  return read_file(path, 4096).value_or("").starts_with(kMark);
}

void check_change(const Rig& rig, const std::string& path, const Policy& allowing,
                  const Policy& denying) {
  expect_twins("change " + path, allowing, denying,
               [&](const Policy& policy) { return writes(rig, rig.write(path, ""), policy); });
}

void check_creation(const Rig& rig, const std::string& path, const Policy& allowing,
                    const Policy& denying) {
  expect_twins("create " + path, allowing, denying, [&](const Policy& policy) {
    std::filesystem::remove(rig.write(path, ""));
    return writes(rig, path, policy);
  });
}

void check_read(const Rig& rig, const std::string& path, const Policy& allowing,
                const Policy& denying) {
  rig.write(path, kMark);
  expect_twins("read " + path, allowing, denying,
               [&](const Policy& policy) { return shows_mark(rig.run({"cat", path}, policy)); });
}

void confines_writes(const Rig& rig) {
  const std::string folder = rig.home() + "/notes";
  const Policy granted = rule("allow_write", {folder});
  check_creation(rig, folder + "/new", granted, {});
  check_change(rig, folder + "/old", granted, rule("allow_read", {folder}));
  check_change(rig, folder + "/old", granted,
               {granted.front(), {"deny_write", Strings{folder + "/old"}}});
}

void confines_reads(const Rig& rig) {
  check_read(rig, rig.home() + "/diary/today", rule("allow_read", {"~/diary"}), {});
  const Policy home = rule("allow_read", {"~"});
  check_read(rig, rig.home() + "/.ssh/id_ed25519",
             {home.front(), {"deny_read", Strings{"!~/.ssh"}}}, home);
}

void hides_secrets(const Rig& rig) {
  check_read(rig, "service/.env", rule("deny_workspace_patterns", {"!service/.env"}), {});
}

void keeps_workspace_denials(const Rig& rig) {
  check_read(rig, "private/plan", {}, rule("deny_read", {rig.workspace() + "/private"}));
  check_change(rig, "fixed", {}, rule("deny_write", {rig.workspace() + "/fixed"}));
}

void protects_workspace(const Rig& rig) {
  const std::string path = rig.workspace() + "/.mcp.json";
  check_creation(rig, path, rule("deny_write", {"!" + path}), {});
  check_change(rig, path, rule("deny_write", {"!" + path}), {});
}

void keeps_paths_absent(const Rig& rig) {
  const std::string path = rig.workspace() + "/later";
  check_creation(rig, path, {}, rule("deny_write", {path}));
}

void applies_patterns(const Rig& rig) {
  const Policy denying = rule("deny_workspace_patterns", {"**/*.secret"});
  check_read(rig, "deep/old.secret", {}, denying);
  check_creation(rig, rig.workspace() + "/deep/new.secret", {}, denying);
}

}  // namespace

std::vector<Claim> file_claims() {
  return {
      {ODH_ENFORCES_WRITES, "only granted paths can be changed", confines_writes},
      {ODH_ENFORCES_READS, "the home folder and credentials are hidden", confines_reads},
      {ODH_ENFORCES_WORKSPACE_SECRETS, "a .env file is hidden", hides_secrets},
      {ODH_ENFORCES_WORKSPACE_DENIALS, "denials hold in the workspace", keeps_workspace_denials},
      {ODH_ENFORCES_WORKSPACE_PROTECTION, "an agent's settings are read-only", protects_workspace},
      {ODH_ENFORCES_ABSENT_PATHS, "a denied path cannot be created", keeps_paths_absent},
      {ODH_ENFORCES_DENY_WORKSPACE_PATTERNS, "a match cannot be read or made", applies_patterns},
  };
}

}  // namespace odh::plugin_tool
