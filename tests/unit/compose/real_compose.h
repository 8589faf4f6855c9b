#pragma once

#include <gmock/gmock.h>

#include "base/spawn.h"
#include "compose/project.h"
#include "scratch.h"

namespace odh::testing {

/// Reads files with Docker Compose, which needs no engine for that.
class RealCompose : public runtimes::Runtime {
 public:
  std::string program;
  std::function<void()> before = [] {};

  Json config(const std::string& name, const std::string& folder, const Strings& files,
              const Strings& env) const {
    Strings argv{program, "-p", name, "--project-directory", folder, "--profile", "*"};
    for (const std::string& file : files) argv.insert(argv.end(), {"-f", file});
    argv.insert(argv.end(), {"config", "--format", "json"});
    const Captured done = run_captured(argv, env, 60'000);
    if (done.status != 0) throw Error(done.err);
    return parse_json(done.out);
  }
  Json resolve_services(const runtimes::ServiceFiles& files) const override {
    before();
    return config(files.name, files.folder, files.files, {});
  }

 private:
  using Name = const std::string&;
  using Progress = const runtimes::Progress&;
  [[noreturn]] static void never() { throw std::logic_error("loading must only read"); }

  Name name() const override { return program; }
  bool maps_user() const override { never(); }
  std::optional<runtimes::Image> find_image(Name) const override { never(); }
  runtimes::Image pull(Name, Progress) const override { never(); }
  runtimes::Image build(const runtimes::Build&, Progress) const override { never(); }
  runtimes::Container create(const runtimes::Workload&, Progress) const override { never(); }
  runtimes::Container start(Name, Progress) const override { never(); }
  void stop(Name, Progress) const override { never(); }
  void remove(Name, bool, Progress) const override { never(); }
  std::optional<runtimes::Container> inspect(Name) const override { never(); }
  std::vector<runtimes::Container> list() const override { never(); }
  void watch(const std::function<void(Name)>&, const std::stop_token&) const override { never(); }
  void logs(Name, bool, Progress) const override { never(); }
  int exec(Name, const Exec&, const std::stop_token&) const override { never(); }
};

class ComposeTest : public ::testing::Test {
 protected:
  void SetUp() override {
    compose.program = find_program("docker-compose", BUILD_DIR
                                   "/peers/compose/bin:/usr/libexec/docker/cli-plugins:"
                                   "/usr/local/lib/docker/cli-plugins")
                          .value_or("");
    env.set("HOME", scratch.path("home"));
    if (!compose.program.empty()) return;
    ASSERT_EQ(Environment::current().get("CI"), "") << "Docker Compose is missing";
    GTEST_SKIP() << "Docker Compose is missing";
  }

  std::string write(const std::string& name, const std::string& text) const {
    return scratch.write("repo/" + name, text);
  }
  compose::Project load(Strings files = {"compose.yml"}) const {
    for (std::string& file : files) file = join_path(folder, file);
    return compose::load({folder, folder, folder, "0"}, files, "work", "app", {}, env, compose);
  }
  std::string refusal(const Strings& files = {"compose.yml"}) const {
    try {
      load(files);
    } catch (const UsageError& error) {
      return error.what();
    }
    return "it loaded";
  }
  /// odh's model is the one that Compose makes of the files themselves.
  void expect_as_compose(Strings files = {"compose.yml"}) const {
    const Json ours = load(files).services.model;
    for (std::string& file : files) file = join_path(folder, file);
    EXPECT_EQ(
        ours.pretty(),
        compose.config("work", std::string(parent_of(files[0])), files, env.entries()).pretty());
  }

  Scratch scratch;
  std::string folder = scratch.path("repo");
  Environment env;
  RealCompose compose;
};

}  // namespace odh::testing
