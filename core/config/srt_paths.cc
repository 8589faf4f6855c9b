// srt's lists of paths.

#include <algorithm>

#include "base/path.h"
#include "config/rules.h"
#include "config/srt_import.h"

namespace odh::config {
namespace {

struct Path {
  std::string text;  ///< Absolute, or relative to the workspace.
  bool is_glob = false;
};

Path read_path(const Json& item, const Source& source) {
  const Json& written = item.is_object() ? item.at("path") : item;
  const Json* literal = item.find("literal");
  if (!written.is_string() || written.as_string().empty()) throw Error("it names no path.");
  std::string text = written.as_string();
  const bool may_be_glob = literal == nullptr || !literal->as_bool();
  if (may_be_glob && text.ends_with("/**")) text.resize(text.size() - 2);
  if (may_be_glob && text == "**") text = ".";
  if (text.starts_with('!')) text.insert(0, "./");

  const std::size_t special = text.find_first_of("*?[{");
  if (special == std::string::npos) return {rules::sandbox_path(text, source).front()};
  const std::size_t cut = text.rfind('/', special) + 1;
  const std::string folder = cut == 0 ? "." : rules::sandbox_path(text.substr(0, cut), source)[0];
  std::string rest = text.substr(cut);
  if (rest.ends_with('/')) rest.pop_back();
  if (may_be_glob && rest.find('{') < rest.find(',') && rest.find(',') != std::string::npos &&
      is_absolute(folder)) {
    throw Error("alternatives in { } work only in the workspace. Make each an item.");
  }
  return {
      folder == "." ? rest : join_path(folder, rest),
      may_be_glob && (!is_absolute(folder) || rest.find_first_of(kGlobCharacters) < rest.size())};
}

bool is_granted(const SrtKey& key, const std::string& list, const std::string& path) {
  const auto grants = key.added.find(list);
  return grants != key.added.end() &&
         std::ranges::count(grants->second.value.as_array(), path, &Json::as_string) > 0;
}

void import_grants(const SrtKey& key, const std::string& list) {
  key.each_grant([&](const Json& item) {
    const Path path = read_path(item, key.source);
    if (path.is_glob) throw Error("odh grants whole folders and single files. Name those.");
    key.add(list, path.text, item);
  });
}

/// In srt a glob starts at the current folder, whereas gitignore lets a bare name match anywhere.
void add_pattern(const SrtKey& key, const std::string& glob, const Json& item) {
  for (const std::string& pattern :
       rules::workspace_pattern(glob.starts_with("**/") ? glob : "/" + glob, key.source)) {
    key.add("sandbox.deny_workspace_patterns", pattern, item);
  }
}

const GlobMatches& matches(const SrtKey& key, const std::string& glob) {
  return key.expansions[glob] = expand_glob(glob);
}

void hide(const SrtKey& key, const std::string& path, const Json& item) {
  if (is_granted(key, "sandbox.allow_read", path)) return;
  key.add("sandbox.deny_read", path, item);
  if (!is_absolute(path)) return;
  if (is_within(key.source.home, path)) {
    key.notice(item, "leaves the workspace, toolchains and the git identity readable.");
    return;
  }
  // The default grants inside it are more specific, and would win.
  for (const std::string& usual : default_policy().at("toolchains").as_strings()) {
    const std::string inner = key.source.home + usual.substr(1);
    if (usual.starts_with('~') && inner != path && is_within(inner, path)) hide(key, inner, item);
  }
}

}  // namespace

void import_read_grants(const SrtKey& key) {
  import_grants(key, "sandbox.allow_read");
}

void import_write_grants(const SrtKey& key) {
  import_grants(key, "sandbox.allow_write");
  if (!is_granted(key, "sandbox.allow_write", ".")) {
    key.notice(key.value,
               "adds to odh's defaults, so the workspace and the temp folder are writable too. "
               "For a read-only workspace, put \".\" in filesystem.denyWrite.");
  }
}

void import_socket_grants(const SrtKey& key) {
  import_grants(key, "sandbox.allow_unix_sockets");
}

void import_read_denials(const SrtKey& key) {
  key.each_denial([&](const Json& item) {
    const Path path = read_path(item, key.source);
    if (!path.is_glob) return hide(key, path.text, item);
    if (!is_absolute(path.text)) return add_pattern(key, path.text, item);
    for (const std::string& match : matches(key, path.text).paths) hide(key, match, item);
  });
}

void import_write_denials(const SrtKey& key) {
  const auto protect = [&](const std::string& path, const Json& item) {
    key.add("sandbox.deny_write", path, item);
    key.config.sandbox.final_write_denials.push_back({path, key.source.origin(item.line())});
  };
  key.each_denial([&](const Json& item) {
    const Path path = read_path(item, key.source);
    if (!path.is_glob) return protect(path.text, item);
    if (!is_absolute(path.text)) {
      add_pattern(key, path.text, item);
      return key.notice(item, "also hides what it matches: odh has no read-only patterns.");
    }
    const GlobMatches& found = matches(key, path.text);
    for (const std::string& match : found.paths) protect(match, item);
    for (const std::string& folder : found.searched) key.add("sandbox.deny_write", folder, item);
    key.notice(item, "makes the folders that it searches read-only, so that no match is created.");
  });
}

}  // namespace odh::config
