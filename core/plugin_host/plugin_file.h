#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "plugin_host/inspection.h"
#include "plugin_host/sandbox_backend.h"

// Plugin files, and the rules for choosing among them. Nothing here touches the file system.
namespace odh::plugin_host {

struct PluginFile {
  enum class State : std::uint8_t { ok, broken, duplicate };

  std::string path;
  std::string source;  ///< "built-in", "drop-in" or "plugins.dirs".
  FileStamp stamp;
  State state = State::ok;
  Inspection about;            ///< A broken file that gave no name goes by that of the file.
  std::optional<Probe> probe;  ///< In a listing, for a backend or runtime that is ok.
};
using PluginFiles = std::vector<PluginFile>;

/// Sets each file's state, and a name where it has none. The first file to claim a name keeps it.
void judge(PluginFiles& files);

/// The file for a plugin that someone named, or null if there is none. Throws Error if any file
/// of that name is broken or a duplicate, since that may be the one they meant.
const PluginFile* find_named(const PluginFiles& files, const std::string& name,
                             std::string_view interface);

/// The message for a name that `find_named` did not find.
std::string unknown_plugin(const PluginFiles& files, const std::string& name,
                           std::string_view interface);

/// "the plugin "NAME" (PATH) cannot be used: PROBLEM. FIX"
std::string unusable(const PluginFile& file, const std::string& problem, const std::string& fix);

/// The sandbox backends that "auto" tries, in order.
std::vector<const PluginFile*> by_priority(const PluginFiles& files);

/// The same for runtimes: the engines, or the companions.
std::vector<const PluginFile*> runtimes_by_priority(const PluginFiles& files, bool companions);

/// An array with one object a file: name, version, description, interfaces, priority, problem, fix,
/// runtime, file, source, state ("ok", "broken" or "duplicate") and probe (null, or works, detail,
/// fix and enforces).
Json to_json(const PluginFiles& files);
const char* state_name(PluginFile::State state);

}  // namespace odh::plugin_host
