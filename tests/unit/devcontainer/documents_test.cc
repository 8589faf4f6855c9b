#include "devcontainer/documents.h"

#include <gmock/gmock.h>

#include "devcontainer/lifecycle.h"
#include "devcontainer/merge.h"
#include "devcontainer/shapes.h"
#include "refusal.h"

namespace odh::devcontainer {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refusal_of;
using ::testing::StartsWith;

std::string refusal_of_setting(const std::string& member) {
  return refusal_of(
      [&] { check_texts(parse_config("{\"image\": \"a\",\n\n" + member + "}", "f"), "f"); });
}

TEST(Config, NamesTheLineOfABadSetting) {
  for (const char* member : {
           R"("privileged": "true")",
           R"("runArgs": "--privileged")",
           R"("mounts": [["a"]])",
           R"("build": {"args": {"A": []}})",
           R"("build": {"target": "-x"})",
           R"("features": {"./a": {"b": {}}})",
           R"("postCreateCommand": {"a": {"b": "c"}})",
           R"("initializeCommand": ["a\u0000b"])",
           R"("userEnvProbe": "login")",
           R"("remoteUser": "a\nRUN b")",
           R"("containerUser": "--privileged")",
           R"("containerEnv": {"A=B": "c"})",
           R"("capAdd": ["A,ALL"])",
           R"("appPort": ["80 -v"])",
           R"("appPort": 70000)",
           R"("workspaceFolder": "here")",
           R"("hostRequirements": {"cpus": "2"})",
           R"("dockerComposeFile": "a.yml")",
           R"("image": "b")",
           R"("name" "a")",
       }) {
    EXPECT_THAT(refusal_of_setting(member), StartsWith("f:3: ")) << member;
  }
  EXPECT_EQ(refusal_of_setting(R"("remoteUser": null, "containerEnv": {"A": 1}, "appPort": 80)"),
            "");
}

TEST(Config, TakesOnlyAnImagesNameAsItsImage) {
  const auto refusal = [](const char* image) {
    return refusal_of([&] { check_texts(Json::Object{{"image", image}}, "f"); });
  };
  for (const char* image : {"", "-v=/:/a", "a b", "oci-archive:a.tar", "dir:/a", "docker://a"}) {
    EXPECT_THAT(refusal(image), HasSubstr("an image's name")) << image;
  }
  EXPECT_EQ(refusal("localhost:5000/a/b_c:1.2@sha256:00"), "");
}

TEST(Config, MustNameAContainer) {
  EXPECT_THAT(refusal_of([] { parse_config("{}", "f"); }), HasSubstr("names no container"));
  EXPECT_THAT(refusal_of([] { parse_config("[]", "f"); }), HasSubstr("must be an object"));
  EXPECT_THAT(refusal_of([] { parse_config(R"({"dockerComposeFile": []})", "f"); }),
              HasSubstr("\"service\""));
}

TEST(Config, SaysWhatHasNoEffect) {
  const Json config =
      parse_config(R"({"dockerComposeFile": "a", "service": "b", "runArgs": [], "Image": 1})", "f");
  EXPECT_THAT(ignored_settings(config, "f"),
              ElementsAre(StartsWith("f:1: \"runArgs\""), StartsWith("f:1: \"Image\"")));
}

TEST(Label, KeepsOnlyWhatALabelCanSet) {
  const char* const label = R"({"initializeCommand": "a", "runArgs": 1, "privileged": true})";
  EXPECT_EQ(Json(parse_label(label, "l")).dump(), R"([{"privileged":true}])");
  EXPECT_THAT(refusal_of([] { parse_label(R"([{}, {"capAdd": "ALL"}])", "l"); }),
              StartsWith("l:1: \"capAdd\""));
  EXPECT_THAT(refusal_of([] { parse_label("[1]", "l"); }), HasSubstr("must be an object"));
  const auto of_size = [](int size) { return Json(Json::Array(size, Json::Object{})).dump(); };
  EXPECT_EQ(parse_label(of_size(1000), "l").size(), 1000U);
  EXPECT_THAT(refusal_of([&] { parse_label(of_size(1001), "l"); }), HasSubstr("1000 entries"));
}

TEST(FeatureMetadata, CannotAddLinesToTheDockerfile) {
  for (const char* text :
       {R"({"containerEnv": {"A": "b\nRUN c"}})", R"({"containerEnv": {"A B": ""}})"}) {
    EXPECT_THAT(refusal_of([&] { parse_feature(text, "f"); }), StartsWith("f:1: \"containerEnv\""));
  }
}

TEST(FeatureMetadata, MayHaveAnEmptyListForNone) {
  EXPECT_EQ(parse_feature(R"({"id": "a", "dependsOn": []})", "f").dump(), R"({"id":"a"})");
}

TEST(Merge, FollowsEachSettingsRule) {
  const Json merged = merge(parse_label(R"([
      {"init": true, "capAdd": ["A"], "remoteUser": "a", "entrypoint": "e", "onCreateCommand": "1",
       "mounts": ["src=a,dst=/a", "src=b,dst=/b"], "forwardPorts": [1, "db:2"],
       "containerEnv": {"A": "1", "B": "1"}, "hostRequirements": {"memory": "2gb", "gpu": true}}])",
                                        "l"),
                            parse_config(R"(
      {"image": "i", "init": false, "capAdd": ["B", "A"], "remoteUser": "", "onCreateCommand": ["2"],
       "mounts": [{"source": "c", "target": "/a"}], "forwardPorts": ["localhost:1"],
       "containerEnv": {"A": "2"}, "hostRequirements": {"memory": "9mb", "gpu": {"cores": 2}},
       "entrypoint": "not a config's", "entrypoints": ["nor this"], "onCreateCommands": ["3"]})",
                                         "f"));
  const std::pair<const char*, const char*> expected[] = {
      {"init", "true"},
      {"capAdd", R"(["A","B"])"},
      {"remoteUser", R"("a")"},
      {"entrypoints", R"(["e"])"},
      {"onCreateCommands", R"(["1",["2"]])"},
      {"mounts", R"(["src=b,dst=/b",{"source":"c","target":"/a"}])"},
      {"forwardPorts", R"([1,"db:2"])"},
      {"containerEnv", R"({"A":"2","B":"1"})"},
      {"hostRequirements", R"({"memory":"2147483648","cpus":0,"gpu":{"cores":2}})"},
  };
  for (const auto& [key, value] : expected) EXPECT_EQ(merged.at(key).dump(), value);
}

TEST(Lifecycle, TakesAllThreeForms) {
  const auto commands =
      commands_in(parse_json(R"({"a": "x && y", "b": ["x", "&&"], "c": " "})"), "n");
  ASSERT_EQ(commands.size(), 2U);
  EXPECT_EQ(commands[0].argv, (Strings{"/bin/sh", "-c", "x && y"}));
  EXPECT_EQ(commands[1].argv, (Strings{"x", "&&"}));
  EXPECT_EQ(commands[1].name, "n, \"b\"");
}

}  // namespace
}  // namespace odh::devcontainer
