#include <odh/sandbox.h>

#include <thread>

#include "machine.h"

namespace odh::plugin_host::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Selection : public Machine {
 protected:
  void tell(const std::string& name, const char* word) {
    config.plugin[name] = Json::Object{{"mode", word}};
  }
  /// How many probes of the wrapped fixture had run when the result in use was taken.
  int probes(Host& from) {
    return std::stoi(from.select_sandbox(config, {"wrapped"}, env)->enforces().at(0));
  }
};

TEST_F(Selection, AutoFollowsPriorityAndProbes) {
  EXPECT_THAT(choice({"auto"}), HasSubstr("no sandbox plugin is installed"));
  add("sample");
  EXPECT_THAT(choice({"auto"}), HasSubstr("no sandbox plugin"));
  add("low");
  EXPECT_EQ(choice({"auto"}), "low");
  add("top");
  EXPECT_EQ(choice({"auto"}), "top");
  tell("top", "refuse");
  EXPECT_EQ(choice({"auto"}), "low");
  tell("low", "invalid");
  EXPECT_THAT(choice({"auto"}), AllOf(HasSubstr("told to refuse. Stop telling it to."),
                                      HasSubstr("bad settings. Check plugin.low")));
}

TEST_F(Selection, AListIsTriedInOrder) {
  add("sample");
  add("newer");
  EXPECT_EQ(choice({"absent", "newer", "sample"}), "newer");
  tell("newer", "refuse");
  EXPECT_EQ(choice({"newer", "sample"}), "sample");
  EXPECT_THAT(choice({"newer"}), AllOf(HasSubstr("\"newer\""), HasSubstr("Stop telling it to.")));
  EXPECT_THAT(choice({"absent"}), AllOf(HasSubstr("\"absent\""), HasSubstr("newer, sample")));
}

TEST_F(Selection, SeesAReplacedFile) {
  drop_in("p", bytes_of("low"));
  const auto before = host.select_sandbox(config, {"auto"}, env);
  drop_in("p", bytes_of("top"));
  EXPECT_EQ(choice({"auto"}), "top");
  EXPECT_EQ(before->name(), "low");
  EXPECT_TRUE(before->probe().works);
}

TEST_F(Selection, SharesProbesUntilTheyAreForgotten) {
  add("wrapped");
  Host other(locations, install);
  EXPECT_EQ(probes(host), 1);
  EXPECT_EQ(probes(host), 1);
  EXPECT_EQ(probes(other), 1);
  other.forget_probes();
  EXPECT_EQ(probes(host), 2);
  env.set("PATH", "/other");
  EXPECT_EQ(probes(host), 3);
}

TEST_F(Selection, IgnoresAMemoryThatIsDamagedOrFromAnotherBoot) {
  add("wrapped");
  EXPECT_EQ(probes(host), 1);
  const std::string file = locations.state_dir + "/plugins.json";
  std::string old = read_file(file, 1 << 20).value();
  old.insert(old.find(":\"") + 2, "earlier");
  int expected = 1;
  for (const std::string& text : {old, old.substr(0, 50), std::string("[]")}) {
    replace_file(file, text);
    Host cold(locations, install);
    EXPECT_EQ(probes(cold), ++expected);
  }
}

TEST_F(Selection, WorksFromManyThreads) {
  add("low");
  add("top");
  std::vector<std::jthread> threads;
  threads.reserve(6);
  for (int thread = 0; thread < 6; ++thread) {
    threads.emplace_back([&] {
      for (int round = 0; round < 20; ++round) {
        EXPECT_EQ(choice({"auto"}), "top");
        if (round % 7 == 0) host.forget_probes();
      }
    });
  }
}

TEST_F(Selection, PlansCrossTheAbiIntact) {
  add("sample");
  const SandboxRequest request{{{"/a", PathRule::Access::write, PathRule::Kind::folder, "/b"},
                                {"/a/c", PathRule::Access::hidden, PathRule::Kind::file}},
                               {"x y", ""},
                               "/dev/pts/1",
                               5,
                               6,
                               true};
  const auto backend = host.select_sandbox(config, {"sample"}, env);
  const LaunchPlan plan = backend->plan(request);
  EXPECT_THAT(plan.argv, ElementsAre(HELPER, "x y", ""));
  EXPECT_THAT(plan.env, ElementsAre("WHO=5:6 1 /dev/pts/1"));
  EXPECT_THAT(plan.files, ElementsAre("2 0 /a /b", "0 1 /a/c "));
  EXPECT_THAT(backend->enforces(), ElementsAre("writes"));
  EXPECT_THROW(backend->plan({}), Error);
  tell("sample", "relative");
  EXPECT_THROW(host.select_sandbox(config, {"sample"}, env)->plan(request), Error);
  add("wrapped");
  EXPECT_THAT([&] { host.select_sandbox(config, {"wrapped"}, env)->plan(request); },
              ::testing::ThrowsMessage<Error>(HasSubstr("thrown inside")));
}

TEST_F(Selection, ProgramsComeFromAbsoluteFoldersOutsideTheWorkspace) {
  add("sample");
  const std::string tool = scratch.write(std::string("w/bin/sample-tool") + kProgramSuffix);
  std::filesystem::permissions(tool, std::filesystem::perms::owner_all);
  const auto found = [&](const Environment& with) {
    return host.list(config, with).at(0).probe.value().detail;
  };
  const Strings relative = {"", ".", std::filesystem::relative(scratch.path("w/bin")).string()};
  env.set("PATH", join(relative, kSystem == System::windows ? ";" : ":"));
  EXPECT_EQ(found(env), "found ");
  env.set("PATH", scratch.path("w/bin"));
  EXPECT_EQ(found(env), "found " + tool);
  EXPECT_EQ(found(without_path_entries_in(env, scratch.path("w"))), "found ");
}

TEST_F(Selection, OpensAnyInterfaceByName) {
  add("top");
  const auto instance = host.open(config, "top", ODH_SANDBOX_ID, env);
  EXPECT_EQ(instance->table<odh_sandbox>(ODH_SANDBOX_ID).priority, 2);
  EXPECT_EQ(host.open(config, "top", ODH_SANDBOX_ID, env), instance);
  EXPECT_THROW(host.open(config, "top", "odh.other/1", env), Error);
}

}  // namespace
}  // namespace odh::plugin_host::testing
