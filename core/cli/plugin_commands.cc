#include "cli/doctor.h"
#include "cli/report.h"
#include "cli/setup.h"

namespace odh::cli {
namespace {

using plugin_host::PluginFile;

Examination examine(const Invocation& invocation, const config::Config& config,
                    plugin_host::Host& host) {
  const std::string workspace = current_workspace();
  const Environment env = plugin_host::without_path_entries_in(invocation.env, workspace);
  host.forget_failures();
  return {invocation, config, workspace, current_folder(), env, host, host.list(config, env)};
}

void add_rows(const PluginFile& file, std::vector<Strings>& rows) {
  const bool unavailable = file.probe && !file.probe->works;
  rows.push_back({file.about.name, file.about.version,
                  unavailable ? "unavailable" : plugin_host::state_name(file.state), file.path});
  const std::string& fix = file.probe ? file.probe->fix : file.about.fix;
  for (const std::string& note :
       {file.about.description, file.probe ? file.probe->detail : file.about.problem,
        fix.empty() ? fix : "fix: " + fix}) {
    if (!note.empty()) rows.push_back({"", "", "", note});
  }
}

int plugins(const Invocation& invocation) {
  const config::Config config = load_config(invocation);
  plugin_host::Host host(invocation.locations);
  const plugin_host::PluginFiles files = examine(invocation, config, host).plugins;
  if (invocation.json) {
    print_json(plugin_host::to_json(files));
    return 0;
  }
  std::vector<Strings> rows = {{"NAME", "VERSION", "STATE", "FILE"}};
  for (const PluginFile& file : files) add_rows(file, rows);
  print_rows(rows);
  return 0;
}

int doctor(const Invocation& invocation) {
  config::Config config;
  try {
    config = load_config(invocation);
  } catch (const UsageError& error) {
    if (invocation.json) print_findings({{"config", Finding::Status::failed, error.what()}}, true);
    throw;
  }
  plugin_host::Host host(invocation.locations);
  return print_findings(run_checks(examine(invocation, config, host)), invocation.json) ? 0 : 1;
}

}  // namespace

Commands plugin_commands() {
  return {{.name = "doctor",
           .summary = "Probe every plugin and prerequisite, and give the fix for each that fails",
           .json = true,
           .run = doctor},
          {.name = "plugins",
           .summary = "List the plugin files, with their states and probe results",
           .json = true,
           .run = plugins}};
}

}  // namespace odh::cli
