// Runs workloads made from an image with `docker`, or any program that takes the same commands.
// It cannot build, and refuses the settings that it does not know.
#include <algorithm>
#include <ctime>
#include <odh/json.hpp>
#include <odh/runtime.hpp>

namespace {

using namespace odh::sdk;
using Call = const RuntimeCall&;

const std::string kLabel = "@NAME@.workload";
// The client writes the results itself.
const std::string kImageFormat =
    R"({"id":{{json .Id}},"user":{{json (index .Config "User")}},)"
    R"("labels":{{json (index .Config "Labels")}},"env":{{json (index .Config "Env")}},)"
    R"("entrypoint":{{json (index .Config "Entrypoint")}},"command":{{json (index .Config "Cmd")}}})";
const std::string kContainerFormat =
    R"({"name":{{json (index .Config.Labels "@NAME@.workload")}},"id":{{json .Id}},)"
    R"("state":"{{if .State.Running}}running{{else}}stopped{{end}}",)"
    R"("started":{{json .State.StartedAt}},"user":{{json .Config.User}},)"
    R"("labels":{{json .Config.Labels}},"env":{{json .Config.Env}}})";

Strings operator+(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// A repository chose the text, so it must not hold what would start another field.
std::string without(const char* separators, const std::string& text) {
  if (text.find_first_of(separators) == std::string::npos) return text;
  throw std::runtime_error("@NAME@ cannot pass a setting that has a separator in it");
}

struct Plugin {
  static constexpr std::string_view name = "@NAME@", version = "0.1.0";
  static constexpr std::string_view description = "Runs images with the docker command";
  static constexpr int priority = 0;  // "auto" skips it. Name it in plugins.runtime.
  static constexpr odh_str variables[] = {ODH_STR("DOCKER_HOST"), ODH_STR("DOCKER_CONTEXT")};

  // `settings` is the config's plugin.@NAME@ section, as JSON. Throw to refuse it.
  Plugin(Host host, std::string_view /*settings*/) : host(host) {}

  void probe(Call call) const {
    call.answer(succeeds(call, {"version"})
                    ? R"({"works": true, "detail": "docker answers"})"
                    : R"({"detail": "docker does not answer", "fix": "Install and start it."})");
  }

  void find_image(Call call) const {
    const Strings inspect = {"image", "inspect", "--format=" + kImageFormat, "--",
                             text(call, "reference")};
    if (succeeds(call, inspect)) call.answer(ask(call, inspect));
  }

  void pull(Call call) const { show(call, {"pull", "--", text(call, "reference")}); }

  void create(Call call) const {
    const Strings known = {"name",       "image",   "user",   "remote_user", "labels",      "env",
                           "entrypoint", "command", "mounts", "init",        "requirements"};
    const Strings members = items(call, "");
    for (std::size_t i = 0; i < members.size(); i += 2) {
      if (std::ranges::count(known, members[i]) == 0)
        throw std::runtime_error("@NAME@ cannot honour " + members[i]);
    }
    Strings argv = {"run",
                    "--detach",
                    "--pull=never",
                    "--env-file=/dev/stdin",
                    "--name=" + text(call, "name"),
                    "--user=" + text(call, "user")};
    if (!text(call, "init").empty()) argv.emplace_back("--init");
    for (const std::string& label : pairs(call, "labels")) argv.push_back("--label=" + label);
    argv.push_back("--label=" + kLabel + "=" + text(call, "name"));
    for (const std::string& mount : items(call, "mounts")) argv.push_back(mount_flag(mount));
    Strings rest = items(call, "entrypoint");
    if (!rest.empty()) {
      argv.push_back("--entrypoint=" + rest.front());
      rest.erase(rest.begin());
    }
    std::string env;  // On stdin, since every user can read a command line.
    for (const std::string& variable : pairs(call, "env")) env += without("\r\n", variable) + "\n";
    docker(call, {.argv = argv + Strings{"--", text(call, "image")} + rest + items(call, "command"),
                  .input = env});
  }

  void start(Call call) const { ask(call, {"start", text(call, "name")}); }
  void stop(Call call) const { each(call, "=" + text(call, "name"), {"stop"}); }
  void remove(Call call) const {
    each(call, "=" + text(call, "name"),
         {"rm", "--force", text(call, "with_data").empty() ? "--volumes=false" : "--volumes"});
  }

  void inspect(Call call) const {
    call.answer(each(call, "=" + text(call, "name"), {"inspect", "--format=" + kContainerFormat}));
  }
  void list(Call call) const {
    call.answer(each(call, "", {"inspect", "--format=" + kContainerFormat}));
  }

  void watch(Call call) const {
    const std::string since = "--since=" + std::to_string(std::time(nullptr));
    call.answer("\n");
    docker(call, {.argv = {"events", since, "--filter=label=" + kLabel,
                           "--format={{index .Actor.Attributes \"" + kLabel + "\"}}"},
                  .on_out = [&](std::string_view lines) { call.answer(lines); }});
  }

  void logs(Call call) const {
    show(call, {"logs", text(call, "follow").empty() ? "--follow=false" : "--follow",
                text(call, "name")});
  }

  int exec(Call call, const Exec& exec) const {
    Strings argv = {host.find_program("docker"), "exec", "--user=" + text(call, "user")};
    if (exec.in >= 0) argv.emplace_back("--interactive");
    if (exec.terminal) argv.emplace_back("--tty");
    return run(host,
               {.argv = argv + Strings{"--", text(call, "name")} + exec.argv,
                .env = call.env(),
                .in = exec.in,
                .out = exec.out,
                .err = exec.err},
               call.cancel());
  }

 private:
  Strings items(Call call, std::string_view key) const {
    return read_json(host, call.request(), key);
  }
  std::string text(Call call, std::string_view key) const {
    const Strings found = items(call, key);
    return found.empty() ? "" : found.front();
  }
  // An object's members, as NAME=VALUE.
  Strings pairs(Call call, std::string_view key) const {
    const Strings flat = items(call, key);
    Strings joined;
    for (std::size_t i = 0; i < flat.size(); i += 2)
      joined.push_back(without("=# \t", flat[i]) + "=" + flat[i + 1]);
    return joined;
  }

  std::string mount_flag(const std::string& mount) const {
    std::string flag = "--mount";
    for (const std::string key : {"type", "source", "target"}) {
      for (const std::string& value : read_json(host, mount, key)) {
        flag += (key == "type" ? "=" : ",") + key + "=" + without(",\"\r\n", value);
      }
    }
    for (const std::string& option : read_json(host, mount, "options")) {
      if (option != "readonly") throw std::runtime_error("@NAME@ cannot honour " + option);
      flag += ",readonly";
    }
    return flag;
  }

  // Throws with its stderr if it fails.
  void docker(Call call, Process process) const {
    std::string said;
    process.argv.insert(process.argv.begin(), host.find_program("docker"));
    process.env = call.env();
    if (!process.on_err) process.on_err = [&](std::string_view part) { said += part; };
    if (run(host, process, call.cancel()) != 0) throw std::runtime_error("docker failed. " + said);
  }
  std::string ask(Call call, const Strings& argv) const {
    std::string out;
    docker(call, {.argv = argv, .on_out = [&](std::string_view part) { out += part; }});
    return out;
  }
  void show(Call call, const Strings& argv) const {
    const Receiver say = [&](std::string_view part) { call.say(part); };
    docker(call, {.argv = argv, .on_out = say, .on_err = say});
  }
  bool succeeds(Call call, const Strings& argv) const {
    const std::string program = host.find_program("docker");
    return !program.empty() &&
           run(host, {.argv = Strings{program} + argv, .env = call.env()}, call.cancel()) == 0;
  }
  // Runs a command on the containers whose label matches, if there are any.
  std::string each(Call call, const std::string& match, Strings argv) const {
    const std::string ids =
        ask(call, {"ps", "--all", "--quiet", "--filter=label=" + kLabel + match});
    for (std::size_t at = 0, end; (end = ids.find('\n', at)) != std::string::npos; at = end + 1) {
      argv.push_back(ids.substr(at, end - at));
    }
    return ids.empty() ? "" : ask(call, argv);
  }

  Host host;
};

}  // namespace

ODH_PLUGIN(Plugin, RuntimeInterface)
