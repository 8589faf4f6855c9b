#include <algorithm>
#include <future>

#include "base/files.h"
#include "base/random.h"
#include "plugin_tool/linux/runtime_trial.h"
#include "plugin_tool/process_state.h"

namespace odh::plugin_tool {
namespace {

constexpr const char* kOddText = " it's \"$HOME\" ${X} `x` \\ #,=é ";

/// How often the second service has started.
void expect_second_started(const RuntimeTrial& trial, std::size_t times) {
  if (!trial.services) return;
  expect_soon(
      [&] {
        return split(read_file(trial.folder + "/open/" + trial.name, 4096).value_or(""), '\n')
                   .size() == times;
      },
      "the second service did not start with the main one");
}

void creates(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  const std::string secret = to_hex(random_bytes(8)), nowhere = "unix://" + trial.folder + "/none";
  runtimes::Workload workload = trial.workload(trial.name);
  workload.user = "4321";
  workload.labels = {{"test.odd", kOddText}};
  // A client that had these in its own environment would not find its engine.
  workload.env = {{"ODD", kOddText},
                  {"EMPTY", ""},
                  {"SECRET", secret},
                  {"DOCKER_HOST", nowhere},
                  {"CONTAINER_HOST", nowhere}};
  workload.remote_user = "0";
  workload.mounts = {{"bind", trial.folder + "/open", "/read write"},
                     {"bind", trial.folder + "/open", "/read-only", {"readonly"}}};
  if (trial.remote) {
    replace_file(trial.folder + "/open/copied", "#!/bin/sh\necho copied\n", 0755);
    workload.mounts = {{"own", "data", "/read write"},
                       {"own", "data", "/read-only", {"readonly"}},
                       trial.mount_of(trial.folder + "/open", "/copy")};
  }
  const Onlooker onlooker(secret);
  runtimes::Container made = trial.runtime->create(workload, {});
  onlooker.expect_unseen();
  expect_same("its state", made.state, "running");
  expect_same("its name", made.name, trial.name);
  expect_same("its user", made.user, "4321");
  expect_same("its label", made.labels["test.odd"], kOddText);
  if (!trial.remote || !made.env.empty()) expect_same("its variable", made.env["SECRET"], secret);
  expect(std::ranges::count(trial.runtime->list(), made.id, &runtimes::Container::id) == 1,
         "it is not listed once");
  expect(!trial.runtime->inspect(trial.name.substr(0, trial.name.size() - 1)),
         "it is found by a part of its name");
  expect_second_started(trial, 1);
}

void honours_settings(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  // A new volume is root's.
  if (trial.remote) trial.run(trial.name, {.argv = {"chmod", "777", "/read write"}, .user = "0"});
  const Captured ran = trial.run(R"(printf '%s|' "$ODD" "${EMPTY-unset}" "$FROM_MODEL" $(id -u)
      echo written >'/read write/a'; echo written >/read-only/b; cat /read-only/a)");
  expect_same("what it sees", ran.out,
              kOddText + std::string("||") + (trial.services ? "$HOME" : "") + "|4321|written\n");
  if (trial.remote) {
    const char* script = "/copy/copied; touch /copy/c; ls /copy /read-only";
    expect_same("what root sees of a copy and a read-only volume",
                trial.run(trial.name, {.argv = {"sh", "-c", script}, .user = "0"}).out,
                "copied\n/copy:\ncopied\n\n/read-only:\na\n");
    return;
  }
  expect(file_type(trial.folder + "/open/a") == FileType::file, "a bind does not reach the host");
  expect(file_type(trial.folder + "/open/b") == FileType::missing, "a read-only mount is writable");
}

void passes_streams(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  std::string input = random_bytes(251);
  while (input.size() < (1 << 20)) input += input;
  const Captured ran =
      trial.run(trial.name,
                {.argv = {"sh", "-c", R"(cat; printf '[%s]' $(id -u) "$@" >&2; exit 7)", "sh",
                          "--help", "", kOddText},
                 .user = "0"},
                input);
  expect(ran.out == input, "a megabyte does not come back unchanged from `cat`");
  expect_same("stderr", ran.err, "[0][--help][][" + std::string(kOddText) + "]");
  expect_same("the exit status", std::to_string(ran.status), "7");
}

void gives_terminals(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  const Captured ran =
      trial.run(trial.name, {.argv = {"sh", "-c", "test -t 1 && echo yes"}, .terminal = true});
  expect_same("the answer to `test -t 1`", std::string(trim(ran.out)), "yes");
}

void cancels_programs(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  const auto before = process_state();
  const std::stop_source source;
  const Pipe in = make_pipe(), out = make_pipe();
  auto running = std::async(std::launch::async, [&] {
    return trial.runtime->exec(trial.name,
                               {.argv = {"cat"}, .in = in.read.get(), .out = out.write.get()},
                               source.get_token());
  });
  write_all(in.write.get(), "x");
  const bool echoed = wait_readable(out.read.get(), 20'000);
  const bool overlaps = !fails([&] { trial.runtime->inspect(trial.name).value(); });
  source.request_stop();
  running.get();
  expect(echoed, "output does not come until the program ends");
  expect(overlaps, "it cannot inspect while a program runs");
  for (const auto& [part, value] : process_state()) {
    expect(value == before.at(part), "it changes " + part + " of odh's process");
  }
}

void shows_logs(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  for (const bool follow : {false, true}) {
    const std::stop_source source;
    std::string said;
    const auto say = [&](std::string_view text) {
      said += text;
      if (said.ends_with('\n') && follow) source.request_stop();
    };
    trial.runtime->logs(trial.name, follow, {say, source.get_token()});
    expect_same("the log", said, "ready\n");
  }
}

void stops_and_starts(const Loaded& plugin) {
  const RuntimeTrial trial(plugin);
  const runtimes::Runtime& runtime = *trial.runtime;
  const runtimes::Container before = runtime.inspect(trial.name).value();
  std::atomic<int> listening = 0, changes = 0;
  const std::jthread watcher([&](const std::stop_token& stop) {
    const auto count = [&](const std::string& name) {
      listening += name.empty() ? 1 : 0;
      changes += name == trial.name ? 1 : 0;
    };
    fails([&] { runtime.watch(count, stop); });
  });
  expect_soon([&] { return listening > 0; }, "watch never says that it is listening");
  const int earlier = changes;
  runtime.stop(trial.name, {});
  expect_same("its state after stop", runtime.inspect(trial.name).value().state, "stopped");
  expect_soon([&] { return changes > earlier; }, "watch does not name a workload that stopped");
  runtime.stop(trial.name, {});
  int status = 1;
  fails([&] { status = trial.run("true").status; });
  expect(status != 0, "a program runs in a stopped workload");

  const runtimes::Container after = runtime.start(trial.name, {});
  expect_same("its state after start", after.state, "running");
  expect_same("its id after start", after.id, before.id);
  expect(after.started != before.started, "`started` is the same after another start");
  expect_same("`started`, when it ran already,", runtime.start(trial.name, {}).started,
              after.started);
  expect_second_started(trial, 2);
  expect_same("a mount's file after start", trial.run("cat /read-only/a").out, "written\n");
}

}  // namespace

IsolatedChecks workload_checks() {
  return {{"create", "a workload runs and is listed, and no value was on a command line", creates},
          {"settings", "it has its variables, user and mounts", honours_settings},
          {"exec", "a program's arguments, user, streams and status pass", passes_streams},
          {"terminal", "a program can have a terminal", gives_terminals},
          {"cancel-exec", "a running program streams, holds up no other call, and can be left",
           cancels_programs},
          {"logs", "its output can be read and followed", shows_logs},
          {"restart", "it stops and starts again, and watch tells", stops_and_starts}};
}

}  // namespace odh::plugin_tool
