#include "approvals/merge.h"

#include <gmock/gmock.h>

#include "config/keys.h"
#include "scratch.h"

namespace odh::approvals {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

config::ProjectFile file_with(const std::string& settings) {
  const testing::Scratch scratch;
  scratch.write(".odh.json", R"({"sandbox": {)" + settings + "}}");
  return config::load_project(scratch.path(), "/home/me").value();
}

Merged merged(const std::string& user, const std::string& project) {
  return merge(file_with(user).sandbox, file_with(project),
               [](const std::string& path) { return absolute_path(path, "/real"); });
}

Strings values(const config::Entries& entries) {
  Strings list;
  for (const config::Entry& entry : entries) list.push_back(entry.value);
  return list;
}

Strings changes(const Merged& result) {
  Strings list;
  for (const Change& change : result.loosening) list.push_back(change.text());
  return list;
}

TEST(Merge, TighteningAppliesAtOnce) {
  const Merged result = merged(
      R"("enabled": false, "on_failure": "run", "unlisted_domains": "ask", "deny_read": ["a"],
         "limits": {"processes": 50})",
      R"("enabled": true, "on_failure": "refuse", "unlisted_domains": "deny", "deny_read": ["b"],
         "deny_write": ["c"], "deny_binaries": ["d"], "deny_domains": ["e.test"], "domains": [],
         "deny_workspace_patterns": ["*.f"], "env_whitelist": ["PATH"],
         "limits": {"processes": 10, "memory_mb": 64, "wall_seconds": 1.5})");
  const config::Sandbox& now = result.unapproved;
  EXPECT_THAT(changes(result), IsEmpty());
  EXPECT_TRUE(now == result.approved);
  EXPECT_TRUE(now.enabled && !now.run_on_failure && !now.ask_unlisted_domains);
  EXPECT_THAT(values(now.deny_read), ElementsAre("a", "b"));
  EXPECT_THAT(values(now.env_whitelist), ElementsAre("PATH"));
  EXPECT_THAT(now.domains, IsEmpty());
  EXPECT_TRUE((now.limits == config::Limits{1.5, 64, 10}));
}

TEST(Merge, EveryLooseningIsLeftOutAndListed) {
  const config::Sandbox user =
      file_with(R"("limits": {"processes": 5, "memory_mb": 5, "wall_seconds": 5})").sandbox;
  const std::map<std::string, std::string> cases = {
      {R"("enabled": false)", "enabled=false"},
      {R"("on_failure": "run")", "on_failure=run"},
      {R"("unlisted_domains": "ask")", "unlisted_domains=ask"},
      {R"("allow_read": ["~/a"])", "allow_read=/home/me/a"},
      {R"("allow_write": ["/a"])", "allow_write=/a"},
      {R"("allow_unix_sockets": ["/a"])", "allow_unix_sockets=/a"},
      {R"("deny_read": ["!/a"])", "deny_read=!/a"},
      {R"("deny_write": ["!/a"])", "deny_write=!/a"},
      {R"("deny_workspace_patterns": ["!.env"])", "deny_workspace_patterns=!.env"},
      {R"("host_ports": [1])", "host_ports=1"},
      {R"("expose_ports": [1])", "expose_ports=1"},
      {R"("accept_unenforced": ["reads"])", "accept_unenforced=reads"},
      {R"("upstream_proxy": "http://me:pw@a.test:1")", "upstream_proxy=http://me:***@a.test:1"},
      {R"("upstream_bypass": ["a.test"])", "upstream_bypass=a.test"},
      {R"("limits": {"processes": 6})", "limits.processes=6"},
      {R"("limits": {"memory_mb": 0})", "limits.memory_mb=0"},
      {R"("limits": {"wall_seconds": 9})", "limits.wall_seconds=9"},
  };
  for (const auto& [settings, change] : cases) {
    const Merged result = merge(user, file_with(settings), std::identity());
    EXPECT_THAT(changes(result), ElementsAre("sandbox." + change));
    EXPECT_TRUE(result.unapproved == user) << settings;
    EXPECT_FALSE(result.approved == user) << settings;
  }
  // A new setting needs a rule in merge.cc, and a case here.
  const auto is_sandbox = [](const config::Key& key) { return key.name.starts_with("sandbox."); };
  const std::size_t tested_elsewhere = 4;  // domains, env_whitelist, deny_domains, deny_binaries
  EXPECT_EQ(std::ranges::count_if(config::all_keys(), is_sandbox), cases.size() + tested_elsewhere);
}

TEST(Merge, WhatTheUserGrantsAlreadyNeedsNoApproval) {
  const std::string both = R"("allow_write": ["/a"], "host_ports": [1], "enabled": false)";
  EXPECT_THAT(changes(merged(both, both)), IsEmpty());
}

TEST(Merge, AGrantStandsForWhereItLeads) {
  const Merged result = merged("", R"("allow_write": ["out"])");
  EXPECT_THAT(changes(result), ElementsAre("sandbox.allow_write=/real/out"));
  EXPECT_THAT(values(result.approved.allow_write), ElementsAre("/real/out"));
}

TEST(Merge, UnapprovedListsKeepWhatBothAllow) {
  const Merged result =
      merged(R"("domains": ["*.a.test", "b.test:22", "c.test"], "env_whitelist": ["LC_*", "CI"])",
             R"("domains": ["x.a.test:1", "a.test", "b.test"], "env_whitelist": ["LC_ALL", "C*"])");
  EXPECT_THAT(changes(result), ElementsAre("sandbox.domains=a.test", "sandbox.domains=b.test",
                                           "sandbox.env_whitelist=C*"));
  EXPECT_THAT(values(result.unapproved.domains), ElementsAre("x.a.test:1", "b.test:22"));
  EXPECT_THAT(values(result.unapproved.env_whitelist), ElementsAre("LC_ALL", "CI"));
  EXPECT_THAT(values(result.approved.domains), ElementsAre("x.a.test:1", "a.test", "b.test"));
}

TEST(Merge, AWildcardDoesNotCoverAddresses) {
  const Merged result =
      merged(R"("domains": ["*"])", R"("domains": ["a.test", "localhost", "127.0.0.1:1"])");
  EXPECT_THAT(values(result.unapproved.domains), ElementsAre("a.test"));
  EXPECT_EQ(result.loosening.size(), 2);
}

}  // namespace
}  // namespace odh::approvals
