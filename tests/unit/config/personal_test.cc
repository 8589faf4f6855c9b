#include "config/personal.h"

#include "base/files.h"
#include "config/reading.h"

namespace odh::config::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Personal, IsTheSameInBothFormats) {
  const Config a = json(R"({"environments": {
      "opencode": "~/bin/opencode", "provider_keys": ["A_KEY"], "host_ports": [5432],
      "features": {"r.example/Node:1": {"version": "22", "nvm": true}, "r.example/go:1": "1.2",
                   "r.example/gh:1": {}, "r.example/off:1": false},
      "mounts": ["~/a:/a:ro", "cache:/c", {"type": "bind", "source": "~/b", "target": "/b"}],
      "dotfiles": "git@example.com:me/dots.git", "dotfiles_install": "make all",
      "setup": "echo a, b; echo c"},
    "projects": {"roots": ["~/code"]},
    "project": {"Shop": {"path": "~/shop", "host_ports": [1, 2], "setup": ["x", "y"]}}})");
  const Config b = ini(R"([environments]
      opencode = ~/bin/opencode
      provider_keys = A_KEY
      host_ports = 5432
      features = r.example/Node:1 {"version": "22", "nvm": true}, r.example/go:1{"version":"1.2"}
      features = r.example/gh:1
      mounts = ~/a:/a:ro, cache:/c
      mounts = type=bind,source=~/b,target=/b  ; a comment
      dotfiles = git@example.com:me/dots.git
      dotfiles_install = make all
      setup = echo a, b; echo c
      [projects]
      roots = ~/code
      [project.Shop]
      path = ~/shop
      host_ports = 1, 2
      setup = x
      setup = y)");
  EXPECT_EQ(meaning(a), meaning(b));
  EXPECT_EQ(Json(b.personal.features).dump(),
            R"({"r.example/Node:1":{"version":"22","nvm":true},)"
            R"("r.example/go:1":{"version":"1.2"},"r.example/gh:1":{}})");
  EXPECT_THAT(b.personal.mounts, ElementsAre("type=bind,source=/home/u/a,target=/a,readonly",
                                             "type=volume,source=cache,target=/c",
                                             "type=bind,source=/home/u/b,target=/b"));
  EXPECT_THAT(b.personal.setup, ElementsAre("echo a, b; echo c"));
  EXPECT_EQ(b.opencode, "/home/u/bin/opencode");
  EXPECT_THAT(b.project_roots, ElementsAre("/home/u/code"));
  EXPECT_EQ(b.projects.at("shop").path, "/home/u/shop");
}

TEST(Personal, PathsAreRelativeToTheConfigFile) {
  const Config config =
      json(R"({"environments": {"dotfiles": "dots", "mounts": ["./a,b:/a", "x/y:/y"]}})");
  EXPECT_EQ(config.personal.dotfiles, "/etc/odh/dots");
  EXPECT_THAT(config.personal.mounts, ElementsAre(R"(type=bind,"source=/etc/odh/a,b",target=/a)",
                                                  "type=bind,source=/etc/odh/x/y,target=/y"));
}

TEST(Personal, AProjectAddsToListsAndReplacesTheRest) {
  Config config = json(R"({
    "environments": {"features": {"r.example/a": "1", "r.example/b": {}}, "host_ports": [1],
                     "setup": "all", "dotfiles": "~/dots", "dotfiles_install": "make"},
    "project": {"one": {"path": "~/one", "features": {"r.example/a": "2"}, "host_ports": [1, 2],
                        "setup": "own"},
                "two": {"path": "~/two", "dotfiles": ""}}})");
  const auto of = [&](const char* name) {
    return personal_for(config, resolve_path(config.projects.at(name).path).real);
  };
  EXPECT_EQ(Json(of("one").features).dump(), R"({"r.example/b":{},"r.example/a":{"version":"2"}})");
  EXPECT_THAT(of("one").host_ports, ElementsAre(1, 2));
  EXPECT_THAT(of("one").setup, ElementsAre("all", "own"));
  EXPECT_EQ(of("one").dotfiles_install, "make");
  EXPECT_EQ(of("two").dotfiles + of("two").dotfiles_install, "");
  EXPECT_THAT(personal_for(config, "/home/u/one/inner").setup, ElementsAre("all"));
}

TEST(Personal, SecretsAreNotShown) {
  const Config config = json(R"({
    "environments": {"features": {"r.example/a": {"authToken": "hush", "version": "7"}}},
    "project": {"p": {"path": "/p", "dotfiles": "https://me:hush@example.com/dots"}}})");
  EXPECT_THAT(meaning(config), Not(HasSubstr("hush")));
  EXPECT_THAT(Json(config.personal.features).dump(), HasSubstr("hush"));
  EXPECT_THAT(config.projects.at("p").dotfiles, HasSubstr("hush"));
}

TEST(Personal, MistakesNameTheLineAndTheRemedy) {
  const std::pair<const char*, const char*> cases[] = {
      {"[environments]\nfeatures = ./mine", "a folder cannot be"},
      {"[environments]\nfeatures = r.example/a version=2", "options in JSON"},
      {"[environments]\nmounts = ~/a", "write SOURCE:TARGET"},
      {"[environments]\nmounts = ~/a:~/a", "absolute path in the container"},
      {"[environments]\nmounts = type=bind,source=/a", "no target"},
      {"[environments]\nprovider_keys = OPENAI_*", "name of a variable"},
      {"[environments]\nhost_ports = 0", "from 1 to 65535"},
      {"[environments]\ndotfiles = --upload-pack=a:b", "git clone"},
      {"\n[project.a]\nsetup = x", "has no path"},
      {"[project.a]\nmount = a:/a", R"(nearest known key is "project.a.mounts")"},
      {"[project.a]\nhost_ports = x", "each item of project.a.host_ports"},
      {"[project]\nroots = /a", R"(nearest known key is "projects.roots")"}};
  for (const auto& [text, reason] : cases) {
    const std::string message = refusal([&] { ini(text); });
    EXPECT_THAT(message, HasSubstr("c.ini:2: ")) << text;
    EXPECT_THAT(message, HasSubstr(reason));
  }
}

}  // namespace
}  // namespace odh::config::testing
