#include "config/document.h"

#include <algorithm>

#include "config/ini.h"
#include "config/layers.h"
#include "config/masking.h"
#include "config/setting.h"

namespace odh::config {
namespace {

using Written = std::map<std::string, Setting, std::less<>>;

void check_encoding(std::string_view text, const Source& source) {
  if (text.find('\0') != std::string_view::npos) {
    source.fail(1, "the file is UTF-16 or not text. Save it as UTF-8.");
  }
}

bool is_json(std::string_view text, const std::string& file) {
  const std::string name = to_lower(file);
  if (name.ends_with(".ini")) return false;
  if (name.ends_with(".json") || name.ends_with(".jsonc")) return true;
  const std::size_t first = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  return first != std::string_view::npos && (text[first] == '{' || text[first] == '/');
}

const Json::Object& members(const Json& value, const std::string& name, const Source& source) {
  if (!value.is_object()) {
    source.fail(value.line(), name + " must be a section that holds keys: { } in JSON.");
  }
  return value.as_object();
}

void read_section(const Json& section, const std::string& path, const Source& source,
                  Written& written) {
  for (const auto& [part, value] : members(section, path.empty() ? "the file" : path, source)) {
    const std::string name = path.empty() ? part : path + "." + part;
    if (name == "$schema" || name == "plugin" || name == "mcp" || name == "project") continue;
    const Key* key = find_key(name);
    if (key == nullptr && !is_section(name)) source.fail(value.line(), unknown_key(name));
    if (part.find('.') != std::string::npos) {
      source.fail(value.line(), "in JSON, write " + quote(part) + " as one object inside another.");
    }
    if (key != nullptr) {
      written.emplace(name, written_setting(*key, value, source));
    } else {
      read_section(value, name, source, written);
    }
  }
}

void list_plugin_settings(const Json& section, const std::string& path, const Source& source,
                          std::vector<Setting>& settings) {
  for (const auto& [part, value] : section.as_object()) {
    Setting setting{path + "." + part, masked(part, value), source.origin(value.line())};
    if (setting.value.is_object()) {
      list_plugin_settings(value, setting.key, source, settings);
      continue;
    }
    if (setting.value.is_array()) {
      for (const Json& item : value.as_array()) {
        setting.item_origins.push_back(source.origin(item.line()));
      }
    }
    settings.push_back(std::move(setting));
  }
}

void read_plugin_sections(const Json& sections, const Source& source, Config& config) {
  for (const auto& [name, section] : members(sections, "plugin", source)) {
    if (const std::string other = "plugins." + name; find_key(other) && !section.is_object()) {
      source.fail(section.line(), "unknown key " + quote("plugin." + name) +
                                      ". The nearest known key is " + quote(other) + ".");
    }
    members(section, quote("plugin." + name), source);
    if (!config.plugin.emplace(to_lower(name), section).second) {
      source.fail(section.line(), "the plugin " + quote(name) + " has two sections. Merge them.");
    }
    list_plugin_settings(section, "plugin." + to_lower(name), source, config.settings);
  }
}

void read_mcp_sections(const Json& sections, const Source& source, Config& config) {
  for (const auto& [name, section] : members(sections, "mcp", source)) {
    members(section, quote("mcp." + name) + ", an MCP server's policy,", source);
    const auto [own, is_new] = config.mcp.try_emplace(to_lower(name));
    if (!is_new) {
      source.fail(section.line(), "the server " + quote(name) + " has two sections. Merge them.");
    }
    Written written;
    read_section(section, "sandbox", source, written);
    for (auto& [key, setting] : written) {
      own->second.push_back(setting);
      setting.key = "mcp." + own->first + key.substr(key.find('.'));
      if (setting.value.is_string()) setting.value = mask_login(setting.value.as_string());
      config.settings.push_back(std::move(setting));
    }
  }
}

Personal read_project(const std::string& name, const Json& section, const Source& source,
                      std::vector<Setting>& settings) {
  Config own;
  for (const auto& [part, value] :
       members(section, quote(name) + ", one project's additions,", source)) {
    const Key* const known = find_project_key(part);
    if (known == nullptr) source.fail(value.line(), unknown_project_key(name, part));
    const std::string full_name = name + "." + part;
    Key key = *known;
    key.name = full_name;
    const Setting setting = written_setting(key, value, source);
    key.store(own, setting);
    settings.push_back(shown(key, setting));
  }
  if (own.personal.path.empty()) {
    source.fail(section.line(), quote(name) + " has no path. Add the project's folder as `path`.");
  }
  return std::move(own.personal);
}

void read_project_sections(const Json& sections, const Source& source, Config& config) {
  for (const auto& [name, section] : members(sections, "project", source)) {
    if (name == "roots" && !section.is_object()) {
      source.fail(section.line(), unknown_key("project.roots"));
    }
    Personal own = read_project("project." + to_lower(name), section, source, config.settings);
    if (!config.projects.emplace(to_lower(name), std::move(own)).second) {
      source.fail(section.line(), "the project " + quote(name) + " has two sections. Merge them.");
    }
  }
}

}  // namespace

Json parse_document(std::string_view text, const Source& source) {
  if (is_json(text, source.file)) return parse_json_document(text, source);
  check_encoding(text, source);
  return parse_ini(text, source);
}

Json parse_json_document(std::string_view text, const Source& source) {
  check_encoding(text, source);
  try {
    return parse_json(text);
  } catch (const JsonSyntaxError& error) {
    source.fail(error.line(), std::string(error.what()) + ".");
  }
}

Config resolve(const Json& document, const Source& source, const Environment& env) {
  Written written;
  read_section(document, "", source, written);
  Config config{.file = source.file};
  for (const Key& key : all_keys()) {
    const auto found = written.find(key.name);
    put(config, found != written.end() ? std::move(found->second) : default_setting(key, env));
  }
  if (const Json* sections = document.find("project")) {
    read_project_sections(*sections, source, config);
  }
  if (const Json* sections = document.find("mcp")) read_mcp_sections(*sections, source, config);
  if (const Json* sections = document.find("plugin")) {
    read_plugin_sections(*sections, source, config);
  }
  return config;
}

}  // namespace odh::config
