#include "features/gather.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "base/spawn.h"
#include "features/install.h"
#include "features/order.h"
#include "refusal.h"
#include "scratch.h"

namespace odh::features {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using testing::refusal_of;

class Gather : public ::testing::Test {
 protected:
  void add(const std::string& name, const std::string& members = "",
           const std::string& script = "") {
    scratch.write("app/.devcontainer/" + name + "/devcontainer-feature.json", "{" + members + "}");
    scratch.write("app/.devcontainer/" + name + "/install.sh", script);
  }
  std::string inside(const std::string& name) { return scratch.path("app/.devcontainer/" + name); }

  std::vector<Feature> gathered(const std::string& features, const std::string& more = "") {
    return gather(
        parse_json("{\"features\": {" + features + "}," + more + "}"),
        {Environment({"HOST=value"})},
        {inside("devcontainer.json"), scratch.path("app"), scratch.path("app"), {}, {cache}});
  }
  std::string order(const std::string& features, const std::string& more = "") {
    Strings names;
    for (const Feature& feature : gathered(features, more)) names.push_back(feature.written);
    return join(names, " ");
  }
  std::string refusal(const std::string& features) {
    return refusal_of([&] { gathered(features); });
  }

  testing::Scratch scratch;
  Cache cache{scratch.path("cache")};
};

TEST_F(Gather, OrdersInRounds) {
  add("a", R"("installsAfter": ["./c", "./absent", "example.test/x/y", "nonsense"])");
  add("B", R"("dependsOn": {"./d": {"x": "1"}})");
  for (const char* name : {"c", "d", "e_", "e-"}) add(name);
  const std::string all = R"("./e-": {}, "./e_": {}, "./c": {}, "./B": {}, "./a": {})";
  EXPECT_EQ(order(all), "./c ./d ./e_ ./e- ./a ./B");
  EXPECT_EQ(order(all, R"("overrideFeatureInstallOrder": ["./B", "./e-", "./d"])"),
            "./e- ./d ./B ./c ./e_ ./a");
}

TEST_F(Gather, InstallsOnceForEachSetOfOptions) {
  add("a", R"("dependsOn": {"./b": {"x": "1", "y": true}})");
  add("b");
  EXPECT_EQ(order(R"("./a": {}, "./b/": {"y": true, "x": "1"})"), "./b/ ./a");
  EXPECT_EQ(order(R"("./a": {}, "./b/": {})"), "./b/ ./b ./a");
}

TEST_F(Gather, RefusesACycle) {
  add("a", R"("dependsOn": {"./b": {}})");
  add("b", R"("installsAfter": ["./a"])");
  EXPECT_THAT(refusal(R"("./a": {})"), HasSubstr("./a, ./b. Break the cycle"));
}

TEST_F(Gather, ReadsHostVariablesOnlyForTheConfig) {
  add("a", R"("dependsOn": {"./b": {"x": "${localEnv:HOST}"}})");
  add("b");
  const auto features = gathered(R"("./a": {"x": "${localEnv:HOST}"})");
  EXPECT_EQ(features.at(0).values.dump(), R"({"x":"${localEnv:HOST}"})");
  EXPECT_EQ(features.at(1).values.dump(), R"({"x":"value"})");
}

TEST_F(Gather, KeepsACopyThatLaterEditsDoNotReach) {
  add("a", "", "first");
  const Feature first = gathered(R"("./a": {})").at(0);
  EXPECT_EQ(gathered(R"("./a": {})").at(0).folder, first.folder);
  add("a", "", "second");
  EXPECT_NE(gathered(R"("./a": {})").at(0).digest, first.digest);
  EXPECT_EQ(read_file(first.folder + "/install.sh", 99), "first");

  fs::last_write_time(first.folder, fs::file_time_type::clock::now() - std::chrono::days(8));
  add("a", "", "third");
  gathered(R"("./a": {})");
  EXPECT_EQ(list_folder(scratch.path("cache/local")).size(), 2U);
}

TEST_F(Gather, ALocalFeatureMustReallyBeInside) {
  add("a");
  add("../outside");
  fs::create_symlink("a", inside("alias"));
  fs::create_symlink("../outside", inside("link"));
  fs::create_symlink("install.sh", inside("a/same"));
  EXPECT_EQ(refusal(R"("./alias": {})"), "");
  EXPECT_THAT(refusal(R"("./link": {})"), HasSubstr("outside .devcontainer"));
  EXPECT_THAT(refusal(R"("../outside": {})"), HasSubstr("outside .devcontainer"));
  EXPECT_THAT(refusal("\n\"./none\": {}"), HasSubstr("devcontainer.json:2: "));

  fs::create_symlink(scratch.write("secret"), inside("a/leak"));
  EXPECT_THAT(refusal(R"("./a": {})"), HasSubstr("\"leak\" is a link"));
  fs::remove(inside("a/leak"));
  ASSERT_EQ(::mkfifo(inside("a/pipe").c_str(), 0600), 0);
  EXPECT_THAT(refusal(R"("./a": {})"), HasSubstr("pipe: it is not a regular file"));
}

TEST_F(Gather, OptionsReachTheScriptAsText) {
  add("a",
      R"j("options": {"version": {"default": "d"}, "on": {"default": true}}, "version": "$(x)")j",
      R"(printf '%s|' "$VERSION" "$ON" "$_MY_TEXT" "$_REMOTE_USER" "$_CONTAINER_USER_HOME")");
  const auto output = [&](const std::string& options) {
    const Cache::Stage context(cache);
    write_context(context.path(), gathered("\"./a\": " + options), {"0:0", "no one"});
    const Captured run =
        run_captured({"/bin/sh", context.path() + "/0/run.sh"}, {"PATH=/usr/bin:/bin"}, 30'000);
    EXPECT_TRUE(list_folder(context.path()).empty());
    return run.out + run.err;
  };
  EXPECT_EQ(output(R"({"on": false, "2my-text": "\"'$(echo x)`\n"})"),
            "Installing ./a $(x)\nd|false|\"'$(echo x)`\n|no one|/root|");
  EXPECT_THAT(output("\"18\""), HasSubstr("\n18|true||"));
}

TEST(Order, KnowsAFeatureByItsFormerName) {
  const auto feature = [](const char* written, const char* metadata) {
    return Feature{.written = written,
                   .reference = parse_reference(written, "/"),
                   .metadata = parse_json(metadata),
                   .identity = written};
  };
  const auto first_with = [&](const char* metadata) {
    return in_install_order({feature("r/o/a", R"({"installsAfter": ["r/o/old:1"]})"),
                             feature("r/o/b:2", metadata)},
                            {}, "/")
        .at(0)
        .written;
  };
  EXPECT_EQ(first_with("{}"), "r/o/a");
  EXPECT_EQ(first_with(R"({"legacyIds": ["old"]})"), "r/o/b:2");
}

TEST(References, TellsTheKinds) {
  const std::string digest = digest_of("");
  const Reference oci = parse_reference("LocalHost:5000/A/b:1.2@" + digest, "/");
  EXPECT_EQ(join({oci.place, oci.tag, oci.digest}, " "), "localhost:5000/a/b 1.2 " + digest);
  EXPECT_EQ(parse_reference("localhost:5000/a", "/").tag, "latest");
  EXPECT_EQ(parse_reference("../b/", "/a/c").place, "/a/b");
  for (const char* text : {"node", "/abs/x", "r/a/../b", "r/a?b", "r//a", "u@r/a", "r/a:..",
                           "r/a@sha256:0", "r/${localEnv:A}", "https://a/b c", "file:///a/b"}) {
    EXPECT_THROW(parse_reference(text, "/"), UsageError) << text;
  }
}

TEST(Lockfile, IsRewrittenOnlyWhereItWasRead) {
  const testing::Scratch scratch;
  const Json now = lockfile_for({{.written = "https://a/b",
                                  .digest = digest_of(""),
                                  .reference = parse_reference("https://a/b", "/")}});
  const std::string path = scratch.write("real/lock", "{}"), other = scratch.write("other", "{}");
  fs::create_symlink("real", scratch.path("folder"));
  fs::create_symlink(other, scratch.path("real/link"));
  update_lockfile(scratch.path("folder/lock"), "{}", now);
  update_lockfile(scratch.path("real/link"), "{}", now);
  update_lockfile(scratch.path("real/new"), "", now);
  update_lockfile(path, "", now);
  EXPECT_EQ(*read_file(path, 999) + *read_file(other, 999), "{}{}");
  EXPECT_EQ(list_folder(scratch.path("real")).size(), 2U);

  update_lockfile(path, "{}", now);
  EXPECT_EQ(parse_lockfile(*read_file(path, 999), "l"), (Pins{{"https://a/b", digest_of("")}}));
  EXPECT_THAT(refusal_of([] {
                parse_lockfile("{\"features\":\n{\"a\": {\"integrity\": \"../x\"}}}", "l");
              }),
              HasSubstr("l:2: "));
}

}  // namespace
}  // namespace odh::features
