#include <odh/approval.h>
#include <odh/sandbox.h>

#include "base/files.h"
#include "base/path.h"
#include "base/private_file.h"
#include "base/write_error.h"
#include "cli/config_report.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "config/example.h"
#include "config/load.h"
#include "config/project.h"
#include "config/srt_settings.h"
#include "plugin_host/host.h"

namespace odh::cli {
namespace {

std::string plain(const Json& value) {
  return value.is_string() && !value.as_string().empty() ? value.as_string() : value.dump();
}

/// A list gets a row for each run of items that have one source and fit the column.
void add_rows(const config::Setting& setting, std::vector<Strings>& rows) {
  constexpr std::size_t kWidth = 42;
  if (setting.item_origins.empty()) {
    rows.push_back({setting.key, plain(setting.value), setting.origin});
  }
  for (std::size_t at = 0; at < setting.item_origins.size(); ++at) {
    const std::string item = plain(setting.value.as_array()[at]);
    const std::string& origin = setting.item_origins[at];
    if (at > 0 && rows.back()[2] == origin && rows.back()[1].size() + item.size() <= kWidth) {
      rows.back()[1] += ", " + item;
    } else {
      rows.push_back({at == 0 ? setting.key : "", item, origin});
    }
  }
}

void print_settings(const std::vector<config::Setting>& settings) {
  std::vector<Strings> rows;
  for (const config::Setting& setting : settings) add_rows(setting, rows);
  print_rows(rows);
}

std::optional<config::ProjectFile> current_project(const Invocation& invocation) {
  return config::load_project(current_workspace(), invocation.locations.home);
}

int show(const Invocation& invocation) {
  const config::Config config = load_config(invocation);
  const auto project = current_project(invocation);
  if (invocation.json) {
    print_json(config_report(config, project));
    return 0;
  }
  print_settings(config.settings);
  if (project) {
    print_lines(
        "This project also asks for the following. What loosens the policy needs approval.");
    print_settings(project->settings);
  }
  return 0;
}

/// Only a plugin knows its own name and settings.
void check_plugin_choices(const Invocation& invocation, const config::Config& config) try {
  plugin_host::Host host(invocation.locations);
  const Environment env = safe_env(invocation);
  for (const std::string& name : config.plugins.approval)
    host.open(config, name, ODH_APPROVAL_ID, env);
  // In a list, a backend that is not installed here is passed over.
  const Strings& backends = config.plugins.sandbox;
  if (backends.size() == 1 && backends[0] != "auto")
    host.open(config, backends[0], ODH_SANDBOX_ID, env);
} catch (const Error& error) {
  throw UsageError((config.file.empty() ? "" : config.file + ": ") + error.what());
}

int check_files(const Invocation& invocation) {
  Strings files, notices;
  try {
    const auto config = load_config_for(invocation, current_workspace());
    check_plugin_choices(invocation, *config);
    if (!config->file.empty()) files.push_back(config->file);
    if (!config->imported.empty()) files.push_back(config->imported);
    notices = config::notices_of(*config);
    if (const auto project = current_project(invocation)) files.push_back(project->file);
  } catch (const UsageError& error) {
    if (invocation.json) print_json(Json::Object{{"ok", false}, {"error", error.what()}});
    throw;
  }
  if (invocation.json) {
    print_json(Json::Object{{"ok", true}, {"files", files}, {"notices", notices}});
    return 0;
  }
  if (files.empty()) print_lines("There is no config file, so the defaults apply.");
  for (const std::string& file : files) print_lines(file + " is valid.");
  for (const std::string& notice : notices) print_lines(notice);
  return 0;
}

int init(const Invocation& invocation) {
  std::string path = config::named_file(invocation.env, invocation.config_flag, current_folder());
  const bool ini = invocation.has("--ini") || to_lower(path).ends_with(".ini");
  if (ini && to_lower(name_of(path)).find(".json") != std::string::npos) {
    throw UsageError("--ini does not go with " + path + ". Leave it out, or name an .ini file.");
  }
  const std::string usual = invocation.locations.config_dir + "/odh";
  if (path.empty()) path = usual + (ini ? ".ini" : ".json");
  const bool is_usual = path == usual + ".json" || path == usual + ".ini";
  for (const std::string& rival :
       is_usual ? Strings{usual + ".json", usual + ".ini"} : Strings{path}) {
    if (file_type(rival) == FileType::missing) continue;
    throw Error(rival + " already exists, and is left as it is. Edit it, or remove it first.");
  }
  // The example's sandbox section would switch off the denials in that file.
  const std::string srt = config::srt_settings_file(invocation.locations.home);
  const std::string text = file_type(srt) != FileType::missing ? config::commented_example(ini)
                           : ini                               ? config::kExampleIni
                                                               : config::kExampleJson;
  make_folders(std::string(parent_of(path)));
  const Fd file = create_private_file(path, IfExists::fail);
  if (!file) throw_write_error("cannot create", path, errno);
  try {
    write_all(file.get(), text);
  } catch (const SystemError& error) {
    std::remove(path.c_str());
    throw_write_error("cannot write", path, error.code());
  }
  if (invocation.json) {
    print_json(Json::Object{{"file", path}});
  } else {
    print_lines("Wrote " + path);
  }
  return 0;
}

}  // namespace

Commands config_commands() {
  return {{.name = "config", .summary = "Show, check or start the config"},
          {.name = "config show",
           .summary = "Print every effective value and its source",
           .json = true,
           .run = show},
          {.name = "config check",
           .summary = "Check the config file and this project's .odh.json",
           .json = true,
           .run = check_files},
          {.name = "config init",
           .summary = "Write a commented config file; never overwrites",
           .options = {{"--ini", "", "Write INI, not JSON"}},
           .json = true,
           .run = init}};
}

}  // namespace odh::cli
