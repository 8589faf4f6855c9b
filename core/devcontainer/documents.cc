#include "devcontainer/documents.h"

#include <cmath>
#include <map>

#include "devcontainer/shapes.h"
#include "devcontainer/values.h"

namespace odh::devcontainer {
namespace {

constexpr std::size_t kMostLabelEntries = 1000;

Strings with_shared_keys(Strings keys) {
  keys.insert(keys.end(), {"onCreateCommand", "updateContentCommand", "postCreateCommand",
                           "postStartCommand", "postAttachCommand", "init", "privileged", "capAdd",
                           "securityOpt", "mounts", "customizations"});
  return keys;
}

Strings with_mergeable_keys(Strings keys) {
  keys.insert(keys.end(),
              {"waitFor", "containerEnv", "containerUser", "remoteUser", "userEnvProbe",
               "remoteEnv", "overrideCommand", "portsAttributes", "otherPortsAttributes",
               "forwardPorts", "shutdownAction", "updateRemoteUserUID", "hostRequirements"});
  return with_shared_keys(std::move(keys));
}

/// To the reference CLI, 8080.0 is 8080.
void drop_points(Json& value) {
  constexpr double kLargestExact = 1LL << 53;
  if (value.is_array()) {
    for (Json& item : value.as_array()) drop_points(item);
  } else if (value.is_object()) {
    for (auto& [key, item] : value.as_object()) drop_points(item);
  } else if (value.is_number() && std::abs(value.as_number()) < kLargestExact &&
             value.as_number() == std::floor(value.as_number())) {
    const int line = value.line();
    value = static_cast<std::int64_t>(value.as_number());
    value.set_line(line);
  }
}

/// A member that is there keeps its place.
void overlay(Json::Object& members, const Json::Object& newer) {
  std::map<std::string, std::size_t> places;
  for (const auto& [name, value] : members) places.emplace(name, places.size());
  for (const auto& [name, value] : newer) {
    const auto place = places.find(name);
    (place == places.end() ? members.emplace_back(name, Json()) : members[place->second]).second =
        value;
  }
}

void move_editor_settings(Json& settings) {
  const Json old = picked(settings, {"extensions", "settings", "devPort"});
  if (old.as_object().empty()) return;
  Json customizations = value_at(settings, "customizations");
  Json editor = members_at(customizations, "vscode");
  for (auto [key, value] : old.as_object()) {
    if (key == "extensions") {
      const Json::Array& newer = items_at(editor, key);
      value.as_array().insert(value.as_array().begin(), newer.begin(), newer.end());
    }
    if (value.is_object()) overlay(value.as_object(), members_at(editor, key));
    put(editor, key, std::move(value));
    put(settings, key, {});
  }
  put(customizations, "vscode", std::move(editor));
  put(settings, "customizations", std::move(customizations));
}

Json tidied(Json settings) {
  std::erase_if(settings.as_object(), [](const auto& member) { return member.second.is_null(); });
  move_editor_settings(settings);
  return settings;
}

void check_kind(const Json& config, const std::string& origin) {
  const bool single = config.find("image") || !build_paths_of(config).dockerfile.is_null();
  const Json* const files = config.find("dockerComposeFile");
  if (!single && !files) {
    refuse_at(origin, config.line(),
              R"(it names no container. Add "image", "build.dockerfile" or "dockerComposeFile".)");
  }
  if (single && files) {
    refuse_at(origin, files->line(),
              R"("dockerComposeFile" cannot go with an image or a Dockerfile. Remove one.)");
  }
  if (files && text_at(config, "service").empty()) {
    refuse_at(origin, files->line(), R"(add "service", the name of the one to work in.)");
  }
}

}  // namespace

Json parse_document(std::string_view text, const std::string& origin) {
  try {
    Json document = parse_json(text);
    drop_points(document);
    return document;
  } catch (const JsonSyntaxError& error) {
    refuse_at(origin, error.line(), error.what());
  }
}

Json parse_config(std::string_view text, const std::string& origin) {
  Json config = parse_document(text, origin);
  check_types(config, origin);
  const Json* const mount = config.find("workspaceMount");
  if (mount && mount->is_null()) put(config, "workspaceMount", "");
  config = tidied(std::move(config));
  check_kind(config, origin);
  return config;
}

Json::Array parse_label(std::string_view text, const std::string& origin) {
  if (trim(text).empty()) return {};
  const Json label = parse_document(text, origin);
  Json::Array entries = one_or_many(label);
  if (entries.size() > kMostLabelEntries)
    refuse_at(origin, 0, "it has more than 1000 entries. Use another image.");
  for (Json& entry : entries) {
    if (entry.is_object()) entry = picked(entry, with_mergeable_keys({"entrypoint"}));
    check_types(entry, origin);
    entry = tidied(std::move(entry));
  }
  return entries;
}

Json parse_feature(std::string_view text, const std::string& origin) {
  Json metadata = parse_document(text, origin);
  // The reference CLI takes [] for an empty object, and users cannot mend a published feature.
  if (metadata.is_object()) {
    std::erase_if(metadata.as_object(), [](auto& member) { return member.second.dump() == "[]"; });
  }
  check_feature_types(metadata, origin);
  return tidied(std::move(metadata));
}

Json settings_of_feature(const Json& metadata) {
  return picked(metadata, with_shared_keys({"entrypoint"}));
}

Json mergeable_settings(const Json& config) {
  return picked(config, with_mergeable_keys({}));
}

BuildPaths build_paths_of(const Json& config) {
  if (const Json* const old = config.find("dockerFile")) return {*old, value_at(config, "context")};
  const Json& build = value_at(config, "build");
  return {value_at(build, "dockerfile"), value_at(build, "context")};
}

Strings ignored_settings(const Json& config, const std::string& origin) {
  const bool compose = config.find("dockerComposeFile");
  const bool builds = !build_paths_of(config).dockerfile.is_null();
  Strings notices;
  for (const auto& [key, value] : config.as_object()) {
    const char* why = nullptr;
    if (!is_setting(key)) {
      why = "the specification has no such setting";
    } else if (compose && contains({"runArgs", "appPort", "workspaceMount", "build"}, key)) {
      why = "with Compose, that belongs in the Compose file";
    } else if (builds && key == "image") {
      why = "the Dockerfile is built instead";
    } else if (key == "context" && !config.find("dockerFile")) {
      why = "it belongs in \"build\"";
    }
    if (!why) continue;
    notices.push_back(printable(origin + ":" + std::to_string(value.line()) + ": \"" + key) +
                      "\" has no effect: " + why + ".");
  }
  return notices;
}

}  // namespace odh::devcontainer
