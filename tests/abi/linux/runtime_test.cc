#include <fcntl.h>
#include <sys/stat.h>

#include <odh/json.hpp>
#include <odh/process.hpp>

#include "machine.h"
#include "plugin_host/runtime_call.h"

namespace odh::plugin_host::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

auto fails_with(const std::string& text) {
  return ThrowsMessage<std::exception>(HasSubstr(text));
}

class Runtimes : public Machine {
 protected:
  Runtimes() { env.set("A_NOTES", scratch.path("probes")); }

  ChosenRuntime companion(Host& from) { return from.select_runtime(config, env, true); }
  std::size_t probes() const { return read_file(scratch.path("probes"), 100).value_or("").size(); }

  const Services services{install, {}};
  const sdk::Host as_plugin{services.table()};
};

TEST_F(Runtimes, AFaultyTableIsRefused) {
  const std::string path = add("runtime_short");
  EXPECT_THAT(only_problem(), HasSubstr("odh.runtime/1 table is too short"));
  std::filesystem::remove(path);
  add("runtime_null");
  EXPECT_THAT(only_problem(), HasSubstr("find_image is null"));
}

TEST_F(Runtimes, AProbeIsRememberedForTheVariablesThatItNames) {
  add("runtime");
  EXPECT_THAT(companion(host).traits, ElementsAre(ODH_RUNTIME_MAPS_USER));
  Host another_process{locations, install};
  env.set("UNRELATED", "1");
  EXPECT_THAT(companion(another_process).traits, ElementsAre(ODH_RUNTIME_MAPS_USER));
  EXPECT_EQ(probes(), 1);
  env.set("ENGINE", "another");
  companion(host);
  EXPECT_EQ(probes(), 2);
  EXPECT_THAT([&] { host.select_runtime(config, env, false); }, fails_with("no plugin"));
}

TEST_F(Runtimes, ACallEndsAtItsDeadlineOrWhenItsCallerGivesUp) {
  add("runtime");
  const auto plugin = companion(host).instance;
  const Json request = Json::Object{};
  EXPECT_THAT([&] { RuntimeCall(plugin, env, 20).run(&odh_runtime::start, request); },
              fails_with("did not answer within"));
  RuntimeCall cancelled(plugin, env, 0), throwing(plugin, env, 0);
  cancelled.on_progress = [&](std::string_view) { cancelled.cancel(); };
  EXPECT_THAT([&] { cancelled.run(&odh_runtime::start, request); }, fails_with("cancelled"));
  throwing.on_progress = [](std::string_view) { throw Error("the reader has gone"); };
  EXPECT_THAT([&] { throwing.run(&odh_runtime::start, request); }, fails_with("reader has gone"));
  EXPECT_THAT([&] { RuntimeCall(plugin, env, 0).run(&odh_runtime::resolve_services, request); },
              fails_with("first\n\\x1b[2Jsecond"));
}

TEST_F(Runtimes, TheProcessServicePassesEverythingAndWaitsForNoOrphan) {
  std::string out, err;
  const sdk::Process process{
      .argv = {"/bin/sh", "-c", "cat - /dev/fd/3; pwd; echo $A >&2; (cat <&4 &) 4<pipe; exit 3"},
      .env = {"A=value", "PATH=/usr/bin:/bin"},
      .folder = scratch.path(),
      .input = "input ",
      .files = {"file "},
      .on_out = [&](std::string_view text) { out += text; },
      .on_err = [&](std::string_view text) { err += text; }};
  // The orphan holds the output for as long as this test holds the pipe.
  ::mkfifo(scratch.path("pipe").c_str(), 0600);
  const Fd held(::open(scratch.path("pipe").c_str(), O_RDWR | O_CLOEXEC));
  EXPECT_EQ(sdk::run(as_plugin, process, nullptr), 3);
  EXPECT_EQ(out + err, "input file " + scratch.path() + "\nvalue\n");
  EXPECT_THAT([&] { sdk::run(as_plugin, {.argv = {"sh"}}, nullptr); }, fails_with("absolute"));
  EXPECT_THAT([&] { sdk::run(as_plugin, {.argv = {"/absent"}}, nullptr); },
              fails_with("cannot start"));
  EXPECT_THAT([&] { sdk::run(as_plugin, {.argv = {"/bin/sh", std::string("a\0b", 3)}}, nullptr); },
              fails_with("NUL"));
}

TEST_F(Runtimes, TheJsonServiceGivesLists) {
  const auto read = [&](const char* key) {
    return sdk::read_json(as_plugin, R"({"a": "x\ny", "b": [1, {"c": true}], "d": {"e": "f"}})",
                          key);
  };
  EXPECT_THAT(read("a"), ElementsAre("x\ny"));
  EXPECT_THAT(read("b"), ElementsAre("1", R"({"c":true})"));
  EXPECT_THAT(read("d"), ElementsAre("e", "f"));
  EXPECT_THAT(read("absent"), IsEmpty());
}

}  // namespace
}  // namespace odh::plugin_host::testing
