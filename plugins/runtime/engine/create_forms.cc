#include "engine/create_forms.h"

#include <odh/runtime.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "common/words.h"

namespace odh::runtime {
namespace {

std::string csv_field(const std::string& text) {
  return is_plain_field(text) ? text : '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string mount_flag(const Mount& mount) {
  std::string flag = "--mount=type=" + mount.type;
  if (!mount.source.empty()) flag += "," + csv_field("source=" + mount.source);
  flag += "," + csv_field("target=" + mount.target);
  if (mount.read_only) flag += ",readonly";
  for (const std::string& option : mount.options) flag += "," + csv_field(option);
  return flag;
}

bool is_plain(const Workload& workload) {
  const auto plain_mount = [](const Mount& it) {
    return it.options.empty() && is_plain_field(it.source) && is_plain_field(it.target);
  };
  const auto plain_option = [](const std::string& it) {
    return is_among(it, {"seccomp=unconfined", "apparmor=unconfined", "label=disable"});
  };
  return workload.engine_arguments.empty() && workload.ports.empty() &&
         workload.gpu == Workload::Gpu::no && std::ranges::all_of(workload.mounts, plain_mount) &&
         std::ranges::all_of(workload.security_options, plain_option);
}

}  // namespace

Strings create_arguments(const Workload& workload) {
  Strings argv = {"--pull=never", "--env-file=/dev/stdin", "--name=" + workload.name};
  const auto add = [&](const std::string& flag, const Strings& values) {
    for (const std::string& value : values) argv.push_back(flag + value);
  };
  if (!workload.user.empty()) argv.push_back("--user=" + workload.user);
  if (!workload.user_namespace.empty()) argv.push_back("--userns=" + workload.user_namespace);
  if (workload.privileged) argv.emplace_back("--privileged");
  if (workload.init) argv.emplace_back("--init");
  if (workload.gpu != Workload::Gpu::no) argv.emplace_back("--gpus=all");
  for (const Mount& mount : workload.mounts) argv.push_back(mount_flag(mount));
  add("--publish=", workload.ports);
  add("--cap-add=", workload.capabilities);
  add("--security-opt=", workload.security_options);
  // These are flags of `run` alone.
  std::ranges::copy_if(workload.engine_arguments, std::back_inserter(argv), [](auto& it) {
    return !is_among(it, {"-d", "--detach", "--sig-proxy=false"});
  });
  // Stray or unfinished arguments cost the container this first label, by which they are noticed.
  argv.push_back("--label=" ODH_LABEL_WORKLOAD "=" + workload.name);
  for (const auto& [name, value] : workload.labels) {
    if (name != ODH_LABEL_WORKLOAD) argv.push_back("--label=" + name + "=" + value);
  }
  Strings rest = workload.entrypoint;
  if (!rest.empty()) {
    argv.push_back("--entrypoint=" + rest.front());
    rest.erase(rest.begin());
  }
  add("", {"--", workload.image});
  add("", rest);
  add("", workload.command);
  return argv;
}

std::optional<std::string> env_file(const Variables& env) {
  constexpr std::size_t kLongestLine = 65'000;
  std::string text;
  for (const auto& [name, value] : env) {
    const std::string line = name + "=" + value;
    if (line.size() > kLongestLine || line.find_first_of("\r\n") != std::string::npos) return {};
    text += line + "\n";
  }
  return text;
}

std::optional<json::value> create_body(const Workload& workload) {
  if (!is_plain(workload)) return std::nullopt;
  json::array env, mounts;
  for (const auto& [name, value] : workload.env) env.emplace_back(name + "=" + value);
  for (const Mount& it : workload.mounts) {
    mounts.push_back(json::object{{"Type", it.type},
                                  {"Source", it.source},
                                  {"Target", it.target},
                                  {"ReadOnly", it.read_only}});
  }
  json::object host{{"Mounts", mounts},
                    {"CapAdd", to_json(workload.capabilities)},
                    {"SecurityOpt", to_json(workload.security_options)},
                    {"UsernsMode", workload.user_namespace},
                    {"Privileged", workload.privileged}};
  if (workload.init) host["Init"] = true;
  json::object body{{"Image", workload.image},
                    {"User", workload.user},
                    {"Env", env},
                    {"Labels", to_json(workload.labels)},
                    {"HostConfig", host}};
  if (!workload.entrypoint.empty()) body["Entrypoint"] = to_json(workload.entrypoint);
  if (!workload.command.empty()) body["Cmd"] = to_json(workload.command);
  return json::value(std::move(body));
}

}  // namespace odh::runtime
