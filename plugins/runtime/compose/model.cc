#include "compose/model.h"

#include <odh/runtime.h>

#include <algorithm>

#include "common/words.h"

namespace odh::runtime {
namespace {

json::array written_list(const Strings& texts) {
  json::array items;
  for (const std::string& text : texts) items.emplace_back(literal(text));
  return items;
}

/// Leaves no variable in a value. Compose doubles the signs in keys too, but never undoes that.
json::value frozen(const json::value& value) {
  if (value.is_string()) return json::string(literal(plain(std::string(value.get_string()))));
  if (value.is_array()) {
    json::array items;
    for (const json::value& item : value.get_array()) items.push_back(frozen(item));
    return items;
  }
  if (!value.is_object()) return value;
  json::object members;
  for (const auto& it : value.get_object()) members[plain(it.key())] = frozen(it.value());
  return members;
}

/// Moves no other member if it is there already, which Boost's operator[] may.
json::object& object_at(json::object& parent, std::string_view key) {
  json::value& value = parent.contains(key) ? parent.at(key) : parent[key];
  return value.is_null() ? value.emplace_object() : value.as_object();
}

void append(json::object& service, std::string_view key, const json::array& items) {
  for (const json::value& item : items) {
    json::array& list =
        service[key].is_null() ? service[key].emplace_array() : service[key].as_array();
    if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(item);
  }
}

/// Compose would fill a variable that has no value from its own environment.
void drop_unset(json::object& parent, std::string_view key) {
  if (!parent.contains(key)) return;
  json::object kept;
  for (const auto& it : members_of(parent[key])) {
    if (!it.value().is_null()) kept[it.key()] = it.value();
  }
  parent[key] = std::move(kept);
}

json::object mount_entry(const Mount& mount, json::object& model) {
  json::object entry{
      {"type", mount.type}, {"target", literal(mount.target)}, {"read_only", mount.read_only}};
  if (!mount.source.empty()) entry["source"] = literal(mount.source);
  if (mount.type == "volume" && !mount.source.empty()) {
    object_at(model, "volumes").emplace(mount.source, json::object{});
  }
  for (const std::string& option : mount.options) {
    const std::string key = option.substr(0, option.find('='));
    const std::string value = literal(option.substr(std::min(key.size() + 1, option.size())));
    if (key == "volume-nocopy") {
      object_at(entry, "volume")["nocopy"] = value != "false" && value != "0";
    } else {
      require(is_among(key, {"bind-propagation", "tmpfs-size", "volume-subpath"}),
              "the mount option " + in_quotes(key) +
                  " cannot be added to a Compose service. Put the mount in the Compose file.");
      object_at(entry, key.substr(0, key.find('-')))[key.substr(key.find('-') + 1)] = value;
    }
  }
  return entry;
}

void add_mounts(const Workload& workload, json::object& main, json::object& model) {
  json::array mounts;
  for (const json::value& it : items_of(main["volumes"])) {
    if (std::ranges::count(workload.mounts, plain(text_of(it, "target")), &Mount::target) == 0)
      mounts.push_back(it);
  }
  for (const Mount& mount : workload.mounts) mounts.push_back(mount_entry(mount, model));
  main["volumes"] = std::move(mounts);
}

void add_workload(const Workload& workload, const json::value& engine, json::object& main) {
  require(!workload.image.empty(), "the main service's image has to be named");
  main["image"] = text_of(engine, "image");
  main["pull_policy"] = "never";
  main.erase("build");
  if (!workload.user.empty()) main["user"] = literal(workload.user);
  if (const std::string space = text_of(engine, "user_namespace");
      !space.empty() && !main.contains("userns_mode")) {
    main["userns_mode"] = space;
    main.emplace("user", literal(text_of(engine, "user")));
  }
  if (!workload.entrypoint.empty()) main["entrypoint"] = written_list(workload.entrypoint);
  if (!workload.entrypoint.empty() || !workload.command.empty())
    main["command"] = written_list(workload.command);
  for (const auto& [name, value] : workload.env)
    object_at(main, "environment")[name] = literal(value);
  for (const auto& [name, value] : workload.labels)
    object_at(main, "labels")[name] = literal(value);
  object_at(main, "labels")[ODH_LABEL_IMAGE] = text_of(engine, "image");
  append(main, "ports", written_list(workload.ports));
  append(main, "cap_add", written_list(workload.capabilities));
  append(main, "security_opt", written_list(strings_of(engine, "security_options")));
  append(main, "security_opt", written_list(workload.security_options));
  if (workload.privileged) main["privileged"] = true;
  if (workload.init) main["init"] = true;
  if (is_set(engine, "gpu")) {
    append(object_at(object_at(object_at(main, "deploy"), "resources"), "reservations"), "devices",
           json::parse(R"([{"capabilities": ["gpu"], "count": -1}])").as_array());
  }
}

std::string full_name(std::string image) {
  for (const std::string_view prefix : {"docker.io/", "library/"}) {
    if (image.starts_with(prefix)) image.erase(0, prefix.size());
  }
  return image.find(':', image.rfind('/') + 1) == image.npos ? image + ":latest" : image;
}

/// The main service's build never gets the names that the model gives it, since those are the whole
/// engine's. So the services that use one of them are given the image itself.
void share_image(json::object& all, const std::string& main, const std::string& project,
                 const std::string& image) {
  const json::value& built = all.at(main);
  if (member(built, "build").is_null()) return;
  Strings names = strings_of(member(built, "build"), "tags");
  names.push_back(text_of(built, "image").empty() ? project + "-" + main : text_of(built, "image"));
  for (std::string& name : names) name = full_name(name);
  for (auto& it : all) {
    json::object& service = it.value().as_object();
    if (service.contains("build") || !is_among(full_name(text_of(it.value(), "image")), names))
      continue;
    service["image"] = image;
    service["pull_policy"] = "never";
  }
}

void refuse(const json::object& part, const Strings& keys) {
  for (const std::string& key : keys) {
    require(!part.contains(key), "the Compose model still has " + in_quotes(key) +
                                     ", which would be read after it was approved");
  }
}

void seal_service(json::object& service, const std::string& workload, bool is_main) {
  refuse(service, {"extends", "env_file", "label_file"});
  drop_unset(service, "environment");
  if (service.contains("build")) drop_unset(service["build"].as_object(), "args");
  object_at(service, "labels")[ODH_LABEL_WORKLOAD] = workload;
  object_at(service, "labels")[ODH_LABEL_ROLE] = is_main ? "main" : "service";
  if (!service.contains("volumes")) return;
  for (json::value& mount : service["volumes"].as_array()) {
    if (text_of(mount, "type") == "bind")
      object_at(mount.as_object(), "bind")["create_host_path"] = false;
  }
}

/// One that has a name of its own may be another project's too.
void label_private(json::object& resources, const std::string& workload) {
  for (auto& it : resources) {
    json::object& resource = object_at(resources, it.key());
    const std::string name = text_of(it.value(), "name");
    if (!is_set(it.value(), "external") &&
        (name.empty() || name == workload + "_" + std::string(it.key()))) {
      object_at(resource, "labels")[ODH_LABEL_WORKLOAD] = workload;
    }
  }
}

}  // namespace

json::object final_model(const Workload& workload, const json::value& services,
                         const json::value& engine) {
  require(workload.engine_arguments.empty(),
          "runArgs does not apply to a Compose service. Put its settings in the Compose file.");
  json::object model = frozen(member(services, "model")).as_object();
  refuse(model, {"include"});
  model["name"] = workload.name;
  // Adding a member to the model would move `all`.
  object_at(model, "volumes");
  const std::string main = text_of(services, "main");
  json::object& all = object_at(model, "services");
  require(all.contains(main), "the Compose files have no service " + in_quotes(main));
  share_image(all, main, workload.name, text_of(engine, "image"));
  add_workload(workload, engine, object_at(all, main));
  add_mounts(workload, object_at(all, main), model);
  for (auto& it : all) seal_service(it.value().as_object(), workload.name, it.key() == main);
  label_private(object_at(model, "networks"), workload.name);
  label_private(object_at(model, "volumes"), workload.name);
  return model;
}

Strings started_services(const json::value& services) {
  const json::value& all = member(member(services, "model"), "services");
  const std::string main = text_of(services, "main");
  Strings names = strings_of(services, "started");
  if (names.empty()) {
    for (const auto& it : members_of(all)) {
      if (strings_of(it.value(), "profiles").empty()) names.emplace_back(it.key());
    }
  }
  if (!is_among(main, names)) names.push_back(main);
  return names;
}

}  // namespace odh::runtime
