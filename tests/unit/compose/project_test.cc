#include <sys/stat.h>

#include "compose/real_compose.h"

namespace odh::testing {
namespace {

using namespace ::testing;
using Loading = ComposeTest;

const Json& app_of(const compose::Project& project) {
  return project.services.model.at("services").at("app");
}

TEST_F(Loading, UsesOneReadingThoughTheFilesChange) {
  write("compose.yml", "services: {app: {extends: {file: b.yml, service: b}, env_file: vars}}");
  write("b.yml", "services: {b: {image: '${IMAGE}'}}");
  write(".env", "IMAGE=first");
  write("vars", "A=first");
  compose.before = [&] {
    write("compose.yml", "services: {app: {image: second}}");
    write("b.yml", "services: {b: {image: second}}");
    write(".env", "IMAGE=second");
    write("vars", "A=second");
  };
  const compose::Project project = load();
  EXPECT_EQ(app_of(project).at("image").as_string(), "first");
  EXPECT_THAT(project.services.model.dump(), Not(HasSubstr("second")));
  EXPECT_THAT(
      project.files,
      AllOf(SizeIs(2), Each(Field(&compose::Project::File::text, Not(HasSubstr("second"))))));
  EXPECT_THAT(list_folder(scratch.path("home/.local/state/opendevhub/compose")), IsEmpty());
}

TEST_F(Loading, GivesRealPathsAndInlineDockerfiles) {
  write("real/Dockerfile", "FROM x\nRUN echo $A\n");
  write("Dockerfile.side", "FROM y\n");
  std::filesystem::create_symlink("real", folder + "/link");
  env.set("FROM_HOST", "$1");
  write("compose.yml", R"(
services:
  app:
    build: {context: link, target: t, args: [FROM_HOST]}
    volumes: ["./link:/l:ro", "bound:/b", "plain:/p"]
  side: {build: {dockerfile: Dockerfile.side}}
volumes: {plain: {}, bound: {driver_opts: {o: bind, type: none, device: ./link}}}
)");
  const compose::Project project = load();
  const runtimes::Build build = compose::main_build(project).value();
  EXPECT_EQ(build.context, folder + "/real");
  EXPECT_EQ(build.dockerfile, "FROM x\nRUN echo $A\n");
  EXPECT_THAT(build.arguments, ElementsAre(Pair("FROM_HOST", "$1")));
  EXPECT_EQ(project.services.model.at("services").at("side").at("build").dump(),
            Json(Json::Object{{"context", folder}, {"dockerfile_inline", "FROM y\n"}}).dump());
  EXPECT_THAT(compose::binds_of(project.services.model).at("app"),
              ElementsAre(FieldsAre("bind", folder + "/real", "/l", Strings{"readonly"}),
                          FieldsAre("bind", folder + "/real", "/b", Strings{})));
}

TEST_F(Loading, ABuildsSettingsArePassedOnOrNamed) {
  write("Dockerfile", "FROM x\n");
  write("compose.yml", R"(
services:
  app:
    platform: linux/arm64
    build: {context: ., pull: true, no_cache: true, shm_size: 1kb, ulimits: {nofile: 9}}
    volumes: ["./short:/s", {type: bind, source: ./long, target: /l},
              {type: bind, source: ./not, target: /n, bind: {create_host_path: false}}]
)");
  const compose::Project project = load();
  EXPECT_THAT(compose::main_build(project).value().engine_options,
              ElementsAre("--platform=linux/arm64", "--pull", "--no-cache", "--shm-size=1024"));
  EXPECT_THAT(compose::ignored_build_settings(project), ElementsAre(HasSubstr("build.ulimits")));
  EXPECT_THAT(compose::folders_to_make(project.services.model), ElementsAre(folder + "/short"));
}

TEST_F(Loading, NoTextOfABuildBecomesAnotherField) {
  write("Dockerfile", "FROM x\n");
  const auto use = [&](const std::string& build, const std::string& file = "key") {
    write("compose.yml", "{services: {app: {image: x}, side: {build: {context: ., " + build +
                             "}}}, secrets: {s: {file: '" + file + "'}}}");
    return refusal();
  };
  EXPECT_EQ(use("secrets: [{source: s, target: a}], additional_contexts: {a: .}"), "it loaded");
  EXPECT_THAT(use("secrets: [{source: s, target: 'a,env=B'}]"), HasSubstr("would split it"));
  EXPECT_THAT(use("secrets: [s]", "a,env=B"), HasSubstr("would split it"));
  EXPECT_THAT(use("additional_contexts: {'a=/etc': .}"), HasSubstr("would split it"));
}

TEST_F(Loading, NamesTheHostsVariablesWhetherOrNotTheyAreSet) {
  env.set("DIR", "/srv/private");
  env.set("TOKEN", "private");
  write(".env", "TAG=${IN_DOTENV}1\nUNUSED=1\n");
  write("vars", "ALONE\nB=${IN_FILE}\n");
  write("compose.yml", R"(
services:
  app:
    image: x:${TAG:-${FALLBACK}}
    env_file: vars
    environment: [PASSED]
    volumes: ["${DIR}/sub:/d"]
secrets: {token: {environment: TOKEN}}
)");
  const compose::Project project = load();
  EXPECT_THAT(project.host_variables,
              ElementsAre(Pair("ALONE", "./vars"), Pair("DIR", "Compose"), Key("FALLBACK"),
                          Key("IN_DOTENV"), Pair("IN_FILE", "./vars"), Key("PASSED"), Key("TAG"),
                          Key("TOKEN")));
  EXPECT_THAT(project.file_variables, ElementsAre(Pair("./.env", ElementsAre(Pair("TAG", "1")))));
  EXPECT_EQ(project.paths.back().shown, "${DIR}/sub");
  EXPECT_EQ(project.paths.back().resolved.real, "/srv/private/sub");
  EXPECT_THAT(project.services.env, ElementsAre(Pair("ODH_SECRET_0", "private")));
}

TEST_F(Loading, TakesItsFilesAndProfilesFromDotenvButNeverItsName) {
  write(".env", "COMPOSE_FILE=a.yml:b.yml\nCOMPOSE_PROJECT_NAME=other\nCOMPOSE_PROFILES=on\n");
  write("a.yml", "name: other\nservices: {app: {image: x, profiles: [on]}}");
  write("b.yml", "services: {idle: {image: x, profiles: [off]}}");
  const compose::Project project = load({});
  EXPECT_THAT(project.named, ElementsAre("./a.yml", "./b.yml"));
  EXPECT_EQ(project.services.model.at("name").as_string(), "work");
  EXPECT_FALSE(app_of(project).find("profiles"));
  EXPECT_TRUE(project.services.model.at("services").at("idle").find("profiles"));
}

TEST_F(Loading, RefusesRemoteFilesBeforeComposeRuns) {
  compose.before = [] { throw std::logic_error("Compose would have run"); };
  for (const std::string place :
       {"oci://localhost:1/a:1", "http://localhost:1/a.git", "${REMOTE}"}) {
    write(".env", "REMOTE=git@localhost:a.git");
    write("compose.yml", "include: ['" + place + "']");
    EXPECT_THAT(refusal(), HasSubstr("is remote"));
    write("compose.yml", "services: {app: {extends: {service: a, file: '" + place + "'}}}");
    EXPECT_THAT(refusal(), HasSubstr("is remote"));
  }
}

TEST_F(Loading, SaysWhatIsWrongWithAFile) {
  EXPECT_THAT(refusal(), HasSubstr("./compose.yml is missing"));
  std::string aliases = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (char n = '1'; n <= '9'; ++n) {
    const std::string last = std::string("*a") + static_cast<char>(n - 1);
    aliases += std::string("a") + n + ": &a" + n + " [" + join(Strings(8, last), ", ") + "]\n";
  }
  const std::pair<std::string, std::string> cases[] = {
      {"services:\n  app: [\n", "./compose.yml:3: "},
      {"a: 1\na: 2\n", "compose.yml:2: a key is repeated"},
      {"jobs: {}\n", "does not know the section"},
      {"- a\n", "is not a Compose file"},
      {"include: [!!binary eA==]", "a tag other than"},
      {"a: &a [*a]", "too large or too deep"},
      {aliases, "too large or too deep"},
      {std::string(600'000, '#'), "larger than"},
      {"include: [compose.yml]", "in a circle"},
      {"services: {app: {image: '${A'}}", "no valid variable"},
      {"services: {app: {image: '${A:?set it}'}}", "A is required (set it)"},
      {"services: {web: {image: x}}", "Choose from: web"},
      {"services: {app: {image: x, env_file: gone}}", "./gone"},
      {"services: {app: {build: .}}", "./Dockerfile of the service app is missing"},
      {"services: {app: {image: x, nonsense: 1}}", "nonsense"},
      {"services: {app: {image: x, volumes: ['data:/d']}}\n"
       "volumes: {data: {driver_opts: {o: bind, device: etc}}}",
       "cannot tell which path"},
  };
  for (const auto& [text, message] : cases) {
    write("compose.yml", text);
    EXPECT_THAT(refusal(), HasSubstr(message));
  }
  ASSERT_EQ(::mkfifo((folder + "/pipe").c_str(), 0600), 0);
  EXPECT_THAT(refusal({"pipe"}), HasSubstr("not a regular file"));
}

TEST_F(Loading, KeepsValuesOutOfItsErrors) {
  env.set("PORT", "hunter2:swordfish");
  write("compose.yml", "services: {app: {image: x, ports: ['${PORT}']}}");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("${PORT}"), Not(ContainsRegex("hunter2|swordfish"))));
  write(".env", "A=1\nhunter2 swordfish\n");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("./.env, line 2"), Not(HasSubstr("hunter2"))));
}

}  // namespace
}  // namespace odh::testing
