#include "agents/opencode_config.h"

#include <optional>

#include "base/files.h"
#include "base/path.h"

namespace odh::agents {
namespace {

constexpr std::size_t kLargestFile = 4 << 20;
constexpr const char* kInline = "OPENCODE_CONFIG_CONTENT";

/// Calls `visit` with the start, the length and the argument of each "{KIND:argument}".
void each_reference(const std::string& text, const std::string& kind, auto visit) {
  const std::string opening = "{" + kind + ":";
  for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
    const std::size_t end = text.find('}', at);
    if (end == std::string::npos) return;
    visit(at, end + 1 - at, text.substr(at + opening.size(), end - at - opening.size()));
    at = end;
  }
}

Json parse(const std::string& text, const std::string& file, const Environment& env) {
  if (trim(text).empty()) return Json::Object{};
  std::string expanded;
  std::size_t copied = 0;
  each_reference(text, "env", [&](std::size_t at, std::size_t size, const std::string& name) {
    const std::string quoted = Json(env.get(name)).dump();
    expanded += text.substr(copied, at - copied) + quoted.substr(1, quoted.size() - 2);
    copied = at + size;
    if (expanded.size() > 2 * kLargestFile)
      throw UsageError(file + " is over 8 MiB with its variables replaced. Use fewer.");
  });
  try {
    return parse_json(expanded + text.substr(copied));
  } catch (const JsonSyntaxError& error) {
    throw UsageError(file + ":" + std::to_string(error.line()) + ": " + error.what() +
                     ". Correct it, and start OpenCode again.");
  }
}

void read_into(std::vector<Document>& documents, const std::string& file, const Environment& env) {
  if (const auto text = read_file(file, kLargestFile)) {
    documents.push_back({file, parse(*text, file, env)});
  }
}

std::string managed_folder(const Environment& env) {
  if (kSystem == System::macos) return "/Library/Application Support/opencode";
  if (kSystem == System::gnu_linux) return "/etc/opencode";
  const std::string data = env.path("ProgramData");
  return (data.empty() ? "C:/ProgramData" : data) + "/opencode";
}

std::string from_config(std::string_view path, const std::string& file, const std::string& home) {
  if (path.starts_with("file://")) path.remove_prefix(kSystem == System::windows ? 8 : 7);
  if (path.starts_with("~/")) return absolute_path(path.substr(2), home);
  return absolute_path(path, parent_of(file));
}

}  // namespace

std::string opencode_config_dir(const Environment& env) {
  const std::string moved = env.path("XDG_CONFIG_HOME");
  return (moved.empty() ? env.home() + "/.config" : moved) + "/opencode";
}

Strings opencode_user_files(const Environment& env) {
  Strings files = {opencode_config_dir(env) + "/config.json"};
  const auto add = [&](const std::string& folder) {
    if (folder.empty()) return;
    files.insert(files.end(), {folder + "/opencode.json", folder + "/opencode.jsonc"});
  };
  add(opencode_config_dir(env));
  if (const std::string named = env.path("OPENCODE_CONFIG"); !named.empty()) files.push_back(named);
  add(env.home() + "/.opencode");
  add(env.path("OPENCODE_CONFIG_DIR"));
  add(managed_folder(env));
  return files;
}

bool is_odh_plugin(std::string_view spec) {
  while (spec.ends_with('/')) spec.remove_suffix(1);
  const std::string path = with_slashes(spec);
  const std::string_view name = name_of(path);
  return name == "opencode-odh" || path.starts_with("opencode-odh@") ||
         (name.starts_with("opencode-odh-") && name.ends_with(".tgz")) ||
         path.ends_with("/share/odh/opencode");
}

std::vector<PluginEntry> plugin_entries(const Json& document) {
  std::vector<PluginEntry> entries;
  for (const char* key : {"plugin", "plugins"}) {
    const Json* list = document.find(key);
    if (list == nullptr || !list->is_array()) continue;
    for (const Json& item : list->as_array()) {
      const Json* spec = item.is_string() ? &item : item.find("package");
      const Json* options = item.find("options");
      if (item.is_array() && !item.as_array().empty()) {
        spec = &item.as_array().front();
        options = &item.as_array().back();
      }
      if (spec == nullptr || !spec->is_string()) continue;
      entries.push_back({spec->as_string(), options && options->is_object() ? *options : Json()});
    }
  }
  return entries;
}

const Json* mcp_entry(const Json& document, std::string_view name) {
  const Json* section = document.find("mcp");
  if (section == nullptr) return nullptr;
  const Json* servers = section->find("servers");
  return servers && servers->find(name) ? servers->find(name) : section->find(name);
}

Strings folders_down_to(const std::string& folder) {
  Strings folders = {folder};
  while (!is_root(folders.front())) folders.emplace(folders.begin(), parent_of(folders.front()));
  return folders;
}

OpenCodeConfig::OpenCodeConfig(const Environment& env, const std::string& directory) {
  const Strings users = opencode_user_files(env);
  for (const std::string& file : users) read_into(user, file, env);
  if (const std::string text = env.get(kInline); !text.empty()) {
    user.push_back({join_path(directory, kInline), parse(text, kInline, env)});
  }
  for (const std::string& folder : folders_down_to(directory)) {
    for (const char* name : {"opencode.json", "opencode.jsonc", ".opencode/opencode.json",
                             ".opencode/opencode.jsonc"}) {
      const std::string file = join_path(folder, name);
      if (!contains(users, file)) read_into(project, file, env);
    }
    for (const char* name : {"agent", "agents", "mode", "modes"}) {
      project_has_agents |= folder != env.home() &&
                            file_type(join_path(folder, ".opencode/") + name) != FileType::missing;
    }
  }
}

Document OpenCodeConfig::plugin_options() const {
  Document found;
  for (const Document& document : user) {
    for (PluginEntry& entry : plugin_entries(document.json)) {
      if (is_odh_plugin(entry.spec)) found = {document.file, std::move(entry.options)};
    }
  }
  return found;
}

Strings included_files(const Document& document, const std::string& home) {
  Strings files;
  each_reference(document.json.dump(), "file", [&](auto, auto, const std::string& path) {
    files.push_back(from_config(path, document.file, home));
  });
  return files;
}

Strings OpenCodeConfig::named_files(const std::string& home, const std::string& directory) const {
  Strings files;
  for (const auto* documents : {&user, &project}) {
    for (const Document& document : *documents) {
      for (const PluginEntry& entry : plugin_entries(document.json)) {
        if (entry.spec.starts_with('.') || entry.spec.starts_with("file://") ||
            is_absolute(entry.spec)) {
          files.push_back(from_config(entry.spec, document.file, home));
        }
      }
      const Strings included = included_files(document, home);
      files.insert(files.end(), included.begin(), included.end());
      const Json* skills = document.json.find("skills");
      if (skills != nullptr && skills->is_object()) skills = skills->find("paths");
      for (const Json& path : skills && skills->is_array() ? skills->as_array() : Json::Array()) {
        if (!path.is_string() || path.as_string().find("://") != std::string::npos) continue;
        files.push_back(from_config(path.as_string(), join_path(directory, "config"), home));
      }
    }
  }
  return files;
}

}  // namespace odh::agents
