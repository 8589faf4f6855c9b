#include "plugin_tool/linux/runtime_trial.h"

#include <fcntl.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/memory_file.h"
#include "plugin_host/runtime_call.h"
#include "runtimes/plugin_runtime.h"

namespace odh::plugin_tool {

using namespace std::chrono_literals;

RuntimeTrial::RuntimeTrial(const Loaded& plugin) : instance(plugin.create()) {
  const Json subject = parse_json(plugin.subject);
  image = subject.at("image").as_string();
  name = subject.at("name").as_string();
  other_name = name + "-other";
  folder = subject.at("folder").as_string();
  const auto& table = instance->table<odh_runtime>(ODH_RUNTIME_ID);
  companion = table.role == ODH_RUNTIME_COMPANION;
  services = table.resolve_services != nullptr;
  builds = !companion && table.build != nullptr;
  remote = ODH_HAS(odh_runtime, &table, locate) && table.locate != nullptr;
  const Environment env = Environment::current();
  if (!companion) {
    runtime = runtimes::make_runtime({instance, {}}, nullptr, env);
    return;
  }
  config::Config config;
  config.plugins.runtime = subject.at("engine").as_string();
  plugin_host::Host host(Locations::from(env));
  runtime = runtimes::make_runtime(host.select_runtime(config, env, false), instance, env);
}

runtimes::Workload RuntimeTrial::workload(const std::string& called) const {
  const auto waiting = [](const std::string& first) {
    return "trap 'exit 0' TERM; " + first + "; sleep 600 & wait";
  };
  runtimes::Workload made{.name = called,
                          .image = image,
                          .entrypoint = {"sh", "-c"},
                          .command = {waiting("echo ready")}};
  if (!services) return made;
  const Json shared =
      Json::Object{{"type", "bind"}, {"source", folder + "/open"}, {"target", "/open"}};
  const Json::Object main{{"image", image},
                          {"network_mode", "none"},
                          {"environment", Json::Object{{"FROM_MODEL", "$$HOME"}}}};
  const Json::Object second{
      {"image", image},
      {"network_mode", "none"},
      {"volumes", Json::Array{shared}},
      {"command", Strings{"sh", "-c", waiting("echo started >>/open/" + called)}}};
  made.services = {Json::Object{{"services", Json::Object{{"main", main}, {"second", second}}}},
                   "main"};
  return made;
}

runtimes::Mount RuntimeTrial::mount_of(const std::string& source, const std::string& target) const {
  return {remote ? "copy" : "bind", source, target};
}

Captured RuntimeTrial::run(const std::string& script, const std::string& input) const {
  return run(name, {.argv = {"sh", "-c", script}}, input);
}

Captured RuntimeTrial::run(const std::string& in, runtimes::Runtime::Exec exec,
                           const std::string& input) const {
  const Fd given = memory_file(input), out = memory_file(""), err = memory_file("");
  exec.in = input.empty() ? -1 : given.get();
  exec.out = out.get();
  exec.err = err.get();
  const int status = runtime->exec(in, exec, {});
  return {status, false, read_from_start(out, 16 << 20), read_from_start(err, 16 << 20)};
}

bool is_on_a_command_line(const std::string& text) {
  for (const FolderEntry& entry : list_folder("/proc")) {
    if (entry.name[0] > '9') continue;
    const Fd file(::open(("/proc/" + entry.name + "/cmdline").c_str(), O_RDONLY | O_CLOEXEC));
    // The process may end at any moment.
    std::string line;
    fails([&] { line = file ? read_up_to(file.get(), 1 << 20) : ""; });
    if (line.find(text) != std::string::npos) return true;
  }
  return false;
}

Onlooker::Onlooker(std::string secret)
    : thread_([this, secret = std::move(secret)](const std::stop_token& stop) {
        for (; !seen_ && !stop.stop_requested(); std::this_thread::sleep_for(15ms)) {
          fails([&] { seen_ = is_on_a_command_line(secret); });
        }
      }) {}

void Onlooker::expect_unseen() const {
  expect(!seen_, "the value of a variable was on a command line, where every user can read it");
}

void expect_same(const std::string& what, const std::string& got, const std::string& wanted) {
  expect(got == wanted, what + " is \"" + printable(got.substr(0, 200)) + "\" in place of \"" +
                            printable(wanted.substr(0, 200)) + "\"");
}

void expect_soon(const std::function<bool()>& holds, const std::string& otherwise) {
  for (const std::int64_t deadline = steady_ms() + 20'000; !holds();
       std::this_thread::sleep_for(20ms)) {
    expect(steady_ms() < deadline, otherwise);
  }
}

bool fails(const std::function<void()>& body) {
  try {
    body();
    return false;
  } catch (const Error&) {
    return true;
  }
}

}  // namespace odh::plugin_tool
