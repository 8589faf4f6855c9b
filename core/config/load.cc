#include "config/load.h"

#include <algorithm>

#include "base/files.h"
#include "base/locations.h"
#include "base/path.h"
#include "config/document.h"
#include "config/keys.h"
#include "config/overrides.h"
#include "config/srt_settings.h"

namespace odh::config {
namespace {

constexpr std::size_t kLargestFile = 256 << 10;

struct File {
  Source source;  ///< Its `file` is empty if there is no config.
  std::string text;
};

std::string default_file(const std::string& folder) {
  std::string json = folder + "/odh.json", ini = folder + "/odh.ini";
  // A dangling link counts as present: it must not look like a wish for the defaults.
  if (file_type(ini) == FileType::missing) return json;
  if (file_type(json) == FileType::missing) return ini;
  throw UsageError("both " + json + " and " + ini + " exist, and odh reads only one. Remove one.");
}

File read_config(const Environment& env, const std::string& config_flag, const std::string& cwd) {
  try {
    const Locations locations = Locations::from(env);
    const std::string named = named_file(env, config_flag, cwd);
    const std::string path = named.empty() ? default_file(locations.config_dir) : named;
    if (auto text = read_file(path, kLargestFile)) {
      return {{path, locations.home}, std::move(*text)};
    }
    if (file_type(path) == FileType::link) {
      throw Error("the config file " + path + " is a link to nothing. Repair or remove it.");
    }
    if (named.empty()) return {{"", locations.home}, ""};
    throw Error("the config file " + path + " does not exist. Create it, or correct " +
                (config_flag.empty() ? "ODH_CONFIG." : "--config."));
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

struct SrtSettings {
  Source source;  ///< Its `file` is empty if there are none.
  std::string text;
  std::string problem;  ///< Why the file cannot be read, which matters only if it is used.
};

SrtSettings read_srt_settings(const Environment& env, const std::string& home) {
  if (std::string text = env.get(kSrtVariable); !trim(text).empty()) {
    return {Source::variable(kSrtVariable, home), std::move(text)};
  }
  const Source source{srt_settings_file(home), home};
  if (file_type(source.file) == FileType::missing) return {};
  try {
    if (auto text = read_file(source.file, kLargestFile)) return {source, std::move(*text)};
    return {source, "", source.file + " is a link to nothing. Repair or remove it."};
  } catch (const Error& error) {
    return {source, "", error.what()};
  }
}

Config interpret(const File& file, const SrtSettings& srt, const Environment& env,
                 const std::string& cwd, Expansions& expansions) {
  const Json document = parse_document(file.text, file.source);
  Config config = resolve(document, file.source, env);
  // Accepting what a backend cannot do must not drop the rules that it can.
  const Json* section = document.find("sandbox");
  const bool displaces = section != nullptr &&
                         !(section->find("accept_unenforced") && section->as_object().size() == 1);
  if (displaces && srt.source.file == srt_settings_file(file.source.home)) {
    config.notices.push_back(srt.source.file + " is not used, because " + config.file +
                             " has a sandbox section.");
  } else if (!srt.source.file.empty()) {
    if (!srt.problem.empty()) throw UsageError(srt.problem);
    expansions = apply_srt_settings(config, parse_json_document(srt.text, srt.source), srt.source);
    config.imported = srt.source.file;
  }
  apply_overrides(config, env, cwd);
  return config;
}

bool still_hold(const Expansions& expansions) try {
  return std::ranges::all_of(expansions,
                             [](const auto& it) { return expand_glob(it.first) == it.second; });
} catch (const Error&) {
  return false;
}

}  // namespace

std::string named_file(const Environment& env, const std::string& config_flag,
                       const std::string& cwd) {
  const std::string name = with_slashes(config_flag.empty() ? env.get("ODH_CONFIG") : config_flag);
  if (name.starts_with("~/")) return absolute_path("." + name.substr(1), env.home());
  return name.empty() ? "" : absolute_path(name, cwd);
}

Config load(const Environment& env, const std::string& config_flag, const std::string& cwd) {
  const File file = read_config(env, config_flag, cwd);
  Expansions unused;
  return interpret(file, read_srt_settings(env, file.source.home), env, cwd, unused);
}

Strings notices_of(const Config& config) {
  Strings notices = config.notices;
  if (!config.sandbox.enabled) {
    notices.push_back("The sandbox is switched off, because " + config.sandbox.off_because + ".");
  }
  return notices;
}

std::shared_ptr<const Config> Cache::get(const Environment& env, const std::string& config_flag,
                                         const std::string& cwd) {
  constexpr std::size_t kMostKept = 32;
  File file = read_config(env, config_flag, cwd);
  Strings inputs = override_inputs(env, cwd);
  const SrtSettings srt = read_srt_settings(env, file.source.home);
  inputs.insert(inputs.end(),
                {file.source.file, file.source.home, srt.source.file, srt.text, srt.problem});
  for (const Key& key : all_keys()) {
    for (const std::string& variable : key.variables) inputs.push_back(env.get(variable));
  }
  const std::lock_guard lock(mutex_);
  const auto found = loaded_.find(inputs);
  if (found != loaded_.end() && found->second.text == file.text &&
      still_hold(found->second.expansions)) {
    return found->second.config;
  }
  Expansions expansions;
  auto config = std::make_shared<const Config>(interpret(file, srt, env, cwd, expansions));
  if (loaded_.size() >= kMostKept) loaded_.clear();
  loaded_[inputs] = {std::move(file.text), std::move(expansions), config};
  return config;
}

}  // namespace odh::config
