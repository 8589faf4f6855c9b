#include <gmock/gmock.h>
#include <sys/stat.h>

#include "base/spawn.h"
#include "plans/checkout_files.h"
#include "plans/flags.h"
#include "plans/realise.h"
#include "plans/user_ids.h"
#include "recording_runtime.h"
#include "refusal.h"
#include "scratch.h"

namespace odh::plans {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::refusal_of;
using ::testing::StartsWith;

constexpr const char* kLabel = "devcontainer.metadata";

class Plans : public ::testing::Test {
 protected:
  Plans() { engine->images["base"] = {.id = "base-id", .command = {"own"}}; }

  std::string write(const std::string& name, const std::string& text) {
    return scratch.write("app/.devcontainer/" + name, text);
  }
  void add_feature(const std::string& members = "") {
    write("f/devcontainer-feature.json", "{" + members + "}");
    write("f/install.sh", "");
  }
  Plan plan_of(const std::string& members) {
    write("devcontainer.json", "{" + members + "}");
    return resolve(checkout, config, sources);
  }
  runtimes::Workload realised(const Plan& plan, bool fresh = false) {
    return realise(plan, "name", {"idle"}, fresh, sources);
  }

  testing::Scratch scratch;
  checkouts::Checkout checkout{scratch.path("app"), scratch.path("app"), scratch.path("app"), "id"};
  std::string config = scratch.path("app/.devcontainer/devcontainer.json");
  Environment env{{"HOME=" + scratch.path(), "SECRET=hush hush"}};
  Locations locations = Locations::from(env);
  std::shared_ptr<RecordingRuntime> engine = std::make_shared<RecordingRuntime>();
  Sources sources{locations, env, [this](bool) { return engine; }};
};

TEST_F(Plans, FindsEachStandardLocation) {
  EXPECT_EQ(find_config(checkout.folder, ""), "");
  const std::string one = write("one/devcontainer.json", "");
  EXPECT_EQ(find_config(checkout.folder, ""), one);
  write("two/devcontainer.json", "");
  EXPECT_THAT(refusal_of([&] { find_config(checkout.folder, ""); }), HasSubstr("one, two"));
  EXPECT_THROW(find_config(checkout.folder, "../.devcontainer/one"), UsageError);
  for (const char* name : {"app/.devcontainer.json", "app/.devcontainer/devcontainer.json"}) {
    const std::string path = scratch.write(name);
    EXPECT_EQ(find_config(checkout.folder, ""), path);
  }
  EXPECT_EQ(find_config(checkout.folder, "one"), one);
}

TEST_F(Plans, MakesFoldersOnlyInTheCheckoutAndThroughNoLink) {
  const auto make = [&](const std::string& name) {
    make_folder_within(scratch.path(name), checkout.root, "it");
    return fs::exists(scratch.path(name));
  };
  scratch.write("app/file");
  fs::create_symlink(scratch.path(), scratch.path("app/link"));
  EXPECT_TRUE(make("app/data/pg"));
  EXPECT_FALSE(make("beside"));
  EXPECT_FALSE(make("app/sub/.git/hooks"));
  EXPECT_THAT(refusal_of([&] { make("app/link/beside"); }), HasSubstr("in its way"));
  EXPECT_FALSE(fs::exists(scratch.path("beside")));
}

TEST_F(Plans, ReadsOnlyRegularFilesOfTheCheckout) {
  const std::string text = R"({"image": "base", "features": {"./f": {}}})";
  const auto refusal = [&] { return refusal_of([&] { resolve(checkout, config, sources); }); };
  add_feature();
  fs::create_symlink(scratch.write("outside", text), config);
  EXPECT_THAT(refusal(), HasSubstr("out of the checkout"));
  fs::remove(config);
  ASSERT_EQ(::mkfifo(config.c_str(), 0600), 0);
  EXPECT_THAT(refusal(), HasSubstr("not a regular file"));
  write("devcontainer.json", text + std::string(1 << 20, ' '));
  EXPECT_THAT(refusal(), HasSubstr("larger than the limit"));
  fs::remove(config);
  fs::create_symlink(scratch.write("app/inside", text), config);
  EXPECT_EQ(refusal(), "");
  fs::create_symlink(scratch.path("outside"),
                     scratch.path("app/.devcontainer/devcontainer-lock.json"));
  EXPECT_THAT(refusal(), HasSubstr("lock.json: a link leads it out"));
}

TEST_F(Plans, KeepsHostValuesOutOfMessagesAndLabels) {
  for (const char* members : {R"("image": "${env:SECRET}")", R"("dockerFile": "${env:SECRET}")",
                              R"("image": "base", "mounts": ["src=/${env:SECRET},dst=/a"])"}) {
    EXPECT_THAT(refusal_of([&] { plan_of(members); }),
                AllOf(StartsWith(config), Not(HasSubstr("hush"))));
  }
  const Plan plan = plan_of(R"("image": "base", "containerEnv": {"A": "${env:SECRET}"})");
  const runtimes::Workload workload = realised(plan);
  EXPECT_EQ(workload.env.at("A"), "hush hush");
  EXPECT_THAT(
      workload.labels.at(kLabel) + merged_unread(plan).dump() + merged_as_written(plan).dump(),
      Not(HasSubstr("hush")));
}

TEST_F(Plans, RunsTheImageThatWasReviewedAndBuildsNothing) {
  const Plan plan = plan_of(R"("image": "base", "appPort": [80, "81"])");
  engine->images["base"].id = "another";
  const runtimes::Workload workload = realised(plan);
  EXPECT_EQ(workload.image, "base-id");
  EXPECT_EQ(workload.entrypoint, Strings{"idle"});
  EXPECT_EQ(workload.ports, (Strings{"127.0.0.1:80:80", "81"}));
  EXPECT_EQ(workload.mounts.at(0).target, "/workspaces/app");
  EXPECT_TRUE(engine->builds.empty());
}

TEST_F(Plans, CompletingAddsThePulledImagesLabel) {
  engine->pullable = {.id = "pulled", .labels = {{kLabel, R"({"privileged": true})"}}};
  Plan plan = plan_of(R"("image": "remote")");
  EXPECT_FALSE(plan.merged.at("privileged").as_bool());
  fs::remove(config);
  EXPECT_TRUE(complete(plan, sources));
  EXPECT_TRUE(plan.merged.at("privileged").as_bool());
  EXPECT_FALSE(complete(plan, sources));
}

TEST_F(Plans, BuildsWhatWasReadAndIgnoresTheDockerfilesLabel) {
  write("Dockerfile", "FROM base");
  engine->built_labels = {{kLabel, R"({"privileged": true})"}};
  const Plan plan = plan_of(R"("build": {"dockerfile": "Dockerfile", "context": ".."})");
  write("Dockerfile", "FROM other");
  const runtimes::Workload workload = realised(plan);
  EXPECT_EQ(engine->builds.at(0).dockerfile, "FROM base");
  EXPECT_EQ(engine->builds.at(0).context, checkout.folder);
  EXPECT_FALSE(workload.privileged);
  EXPECT_EQ(workload.labels.at(kLabel), "[{}]");
}

TEST_F(Plans, BuildsFeaturesOnlyWhenTheirInputsChange) {
  add_feature(R"("entrypoint": "first", "containerEnv": {"PATH": "/\"a:$PATH"})");
  const auto plan_with = [&](const std::string& options) {
    return plan_of(R"("image": "base", "overrideCommand": false, "features": {"./f": )" + options +
                   "}");
  };
  const runtimes::Workload workload = realised(plan_with("{}"));
  EXPECT_THAT(engine->builds.at(0).dockerfile,
              StartsWith("FROM base\nENV PATH=\"/\\\"a:$PATH\"\n"));
  EXPECT_THAT(join(workload.entrypoint, " "), HasSubstr("eval first\nexec \"$@\" - own"));
  EXPECT_EQ(realised(plan_with("{}")).image, workload.image);
  EXPECT_EQ(engine->builds.size(), 1U);
  realised(plan_with(R"({"a": true})"));
  realised(plan_with("{}"), true);
  write("f/install.sh", "changed");
  realised(plan_with("{}"));
  EXPECT_EQ(engine->builds.size(), 4U);

  const Plan stale = plan_with(R"({"b": true})");
  engine->images["base"].id = "another";
  EXPECT_THAT(refusal_of([&] { realised(stale); }), HasSubstr("was replaced"));
}

TEST_F(Plans, RefusesASourceThatHasBecomeALink) {
  const Plan plan = plan_of(R"("image": "base", "mounts": ["type=bind,src=data,dst=/data/"])");
  EXPECT_EQ(realised(plan).mounts.at(1).source, scratch.path("app/data"));
  fs::create_symlink(scratch.path(), scratch.path("app/data"));
  EXPECT_THAT(refusal_of([&] { realised(plan); }), HasSubstr("has become a link"));
}

TEST_F(Plans, NamesEachCommandsOrigin) {
  add_feature(R"("onCreateCommand": {"a": "1", "b": ["2"]})");
  const Json merged = merged_as_written(plan_of(
      R"("image": "base", "features": {"./f": {}}, "onCreateCommand": "3", "initializeCommands": ["4"])"));
  const auto steps = lifecycle_steps(merged, "onCreateCommand");
  ASSERT_EQ(steps.size(), 2U);
  EXPECT_EQ(steps[0].at(1).name, "onCreateCommand of ./f, \"b\"");
  EXPECT_EQ(steps[1].at(0).argv.back(), "3");
  EXPECT_TRUE(lifecycle_steps(merged, "initializeCommand").empty());
}

TEST(UserIds, ChangeUnlessTheyAreTaken) {
  const auto after = [](const std::string& user, unsigned user_id, unsigned group_id) {
    const testing::Scratch etc;
    const std::string passwd = etc.write("passwd", "mydev:x:7:7::/:\ndev:x:5:5:A B:/:/bin/sh");
    const std::string group = etc.write("group", "mydev:x:7:dev\ndev:x:5:");
    EXPECT_EQ(
        run_captured(id_change_command(user, user_id, group_id, etc.path()), {}, 30'000).status, 0);
    return std::string(split(*read_file(passwd, 99), '\n').at(1)) + " " +
           std::string(trim(*read_file(group, 99)));
  };
  EXPECT_EQ(after("dev", 8, 9), "dev:x:8:9:A B:/:/bin/sh mydev:x:7:dev\ndev:x:9:");
  EXPECT_EQ(after("dev", 8, 7), "dev:x:8:5:A B:/:/bin/sh mydev:x:7:dev\ndev:x:5:");
  EXPECT_EQ(after("dev", 7, 9), "dev:x:5:5:A B:/:/bin/sh mydev:x:7:dev\ndev:x:5:");
  EXPECT_EQ(after("d*", 8, 9), "dev:x:5:5:A B:/:/bin/sh mydev:x:7:dev\ndev:x:5:");
  EXPECT_EQ(user_in({"--user", "a", "--userns=host", "-u=b"}), "b");
}

TEST(BuildOptions, ThePlatformIsFoundInOneWordOrTwo) {
  EXPECT_EQ(platform_in({"--pull", "--platform", "linux/arm64"}),
            Strings{"--platform=linux/arm64"});
  EXPECT_EQ(platform_in({"--platform=linux/arm64", "-q"}), Strings{"--platform=linux/arm64"});
  EXPECT_EQ(platform_in({"--target", "platform"}), Strings{});
}

}  // namespace
}  // namespace odh::plans
