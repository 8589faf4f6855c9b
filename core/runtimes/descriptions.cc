#include "runtimes/descriptions.h"

namespace odh::runtimes {
namespace {

bool is_empty(const Json& value) {
  return value.is_null() || (value.is_bool() && !value.as_bool()) ||
         (value.is_string() && value.as_string().empty()) ||
         (value.is_array() && value.as_array().empty()) ||
         (value.is_object() && value.as_object().empty());
}

Json object_of(const Variables& variables) {
  for (const auto& [name, value] : variables) {
    if (valid_utf8(value) == value) continue;
    throw Error("the value of " + printable(name) +
                " is not UTF-8, so no container can have it. Encode it.");
  }
  return Json::Object(variables.begin(), variables.end());
}

/// JSON would change such a path into another one.
std::string exact(const std::string& path) {
  if (valid_utf8(path) == path) return path;
  throw Error(printable(path) + " is not UTF-8, so no container can use it. Rename it.");
}

Json member(const Json& object, std::string_view key, const Json& absent) {
  const Json* found = object.find(key);
  return found != nullptr && !found->is_null() ? *found : absent;
}

std::string text_of(const Json& object, std::string_view key) {
  return member(object, key, "").as_string();
}

Strings strings_of(const Json& object, std::string_view key) {
  return member(object, key, Strings()).as_strings();
}

Variables labels_of(const Json& object) {
  Variables labels;
  const Json found = member(object, "labels", Json::Object{});
  for (const auto& [name, value] : found.as_object()) labels[name] = value.as_string();
  return labels;
}

Variables env_of(const Json& object) {
  Variables env;
  for (const std::string& entry : strings_of(object, "env")) {
    const std::size_t equals = entry.find('=');
    if (equals != std::string::npos) env[entry.substr(0, equals)] = entry.substr(equals + 1);
  }
  return env;
}

}  // namespace

Json request_of(Json::Object members) {
  std::erase_if(members, [](const auto& it) { return is_empty(it.second); });
  return members;
}

Json request_of(const Build& build) {
  return request_of(
      Json::Object{{"tag", build.tag},
                   {"context", exact(build.context)},
                   {"dockerfile", build.dockerfile},
                   {"target", build.target},
                   {"arguments", object_of(build.arguments)},
                   {"labels", object_of(build.labels)},
                   {"cache_from", build.cache_from},
                   {"fresh", build.fresh},
                   {"engine_options", build.engine_options},
                   {"folder", build.engine_options.empty() ? "" : exact(build.folder)}});
}

Json request_of(const Workload& workload) {
  Json::Array mounts;
  for (const Mount& mount : workload.mounts) {
    mounts.push_back(request_of(Json::Object{{"type", mount.type},
                                             {"source", exact(mount.source)},
                                             {"target", mount.target},
                                             {"options", mount.options}}));
  }
  Json services;
  if (const auto& it = workload.services) {
    services = request_of(Json::Object{{"model", it->model},
                                       {"main", it->main},
                                       {"started", it->started},
                                       {"env", object_of(it->env)}});
  }
  return request_of(
      Json::Object{{"name", workload.name},
                   {"image", workload.image},
                   {"user", workload.user},
                   {"remote_user", workload.remote_user},
                   {"labels", object_of(workload.labels)},
                   {"env", object_of(workload.env)},
                   {"entrypoint", workload.entrypoint},
                   {"command", workload.command},
                   {"mounts", mounts},
                   {"ports", workload.ports},
                   {"capabilities", workload.capabilities},
                   {"security_options", workload.security_options},
                   {"privileged", workload.privileged},
                   {"init", workload.init},
                   {"engine_arguments", workload.engine_arguments},
                   {"folder", workload.engine_arguments.empty() ? "" : exact(workload.folder)},
                   {"requirements", workload.requirements},
                   {"services", services}});
}

Json request_of(const ServiceFiles& files) {
  for (const std::string& file : files.files) exact(file);
  return request_of(
      Json::Object{{"name", files.name}, {"folder", exact(files.folder)}, {"files", files.files}});
}

Image image_from(const Json& result) {
  return {result.at("id").as_string(),
          text_of(result, "user"),
          labels_of(result),
          env_of(result),
          strings_of(result, "entrypoint"),
          strings_of(result, "command")};
}

Location location_from(const Json& result) {
  if (text_of(result, "place").empty()) throw Error("it has no place");
  return {text_of(result, "place"), text_of(result, "registry")};
}

Container container_from(const Json& result) {
  const std::string& state = result.at("state").as_string();
  if (!contains({"starting", "running", "stopped"}, state)) {
    throw Error("there is no state \"" + printable(state) + "\"");
  }
  return {result.at("name").as_string(),
          result.at("id").as_string(),
          state,
          printable(text_of(result, "detail")),
          text_of(result, "started"),
          text_of(result, "user"),
          labels_of(result),
          env_of(result)};
}

}  // namespace odh::runtimes
