#include "config/load.h"

#include "base/files.h"
#include "base/locations.h"
#include "base/path.h"
#include "config/document.h"
#include "config/keys.h"
#include "config/overrides.h"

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

Config interpret(const File& file, const Environment& env, const std::string& cwd) {
  Config config = resolve(parse_document(file.text, file.source), file.source, env);
  apply_overrides(config, env, cwd);
  return config;
}

}  // namespace

std::string named_file(const Environment& env, const std::string& config_flag,
                       const std::string& cwd) {
  const std::string name = config_flag.empty() ? env.get("ODH_CONFIG") : config_flag;
  if (name.starts_with("~/")) return absolute_path("." + name.substr(1), env.get("HOME"));
  return name.empty() ? "" : absolute_path(name, cwd);
}

Config load(const Environment& env, const std::string& config_flag, const std::string& cwd) {
  return interpret(read_config(env, config_flag, cwd), env, cwd);
}

std::shared_ptr<const Config> Cache::get(const Environment& env, const std::string& config_flag,
                                         const std::string& cwd) {
  constexpr std::size_t kMostKept = 32;
  File file = read_config(env, config_flag, cwd);
  Strings inputs = override_inputs(env, cwd);
  inputs.insert(inputs.end(), {file.source.file, file.source.home});
  for (const Key& key : all_keys()) {
    for (const std::string& variable : key.variables) inputs.push_back(env.get(variable));
  }
  const std::lock_guard lock(mutex_);
  const auto found = loaded_.find(inputs);
  if (found != loaded_.end() && found->second.text == file.text) return found->second.config;
  auto config = std::make_shared<const Config>(interpret(file, env, cwd));
  if (loaded_.size() >= kMostKept) loaded_.clear();
  loaded_[inputs] = {std::move(file.text), config};
  return config;
}

}  // namespace odh::config
