// odh-plugin: the plugin author's tool.
#include <odh/approval.h>
#include <odh/sandbox.h>

#include <filesystem>

#include "base/path.h"
#include "cli/program.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "config/load.h"
#include "plugin_host/library.h"
#include "plugin_tool/installation.h"
#include "plugin_tool/isolated.h"
#include "plugin_tool/project.h"
#include "plugin_tool/sandbox_checks.h"
#include "plugin_tool/validation.h"

namespace odh::plugin_tool {
namespace {

using cli::Invocation;

int create(const Invocation& call) {
  const std::string name = call.value("NAME");
  create_project(call.value("KIND"), name, call.has("--lang") ? call.value("--lang") : "cpp");
  const std::string file = name + "/build/" + name + plugin_host::kPluginSuffix;
  cli::print_lines("Made ./" + name + ". Next:\n  odh-plugin build " + name +
                   "\n  odh-plugin test " + file + "\n  odh-plugin install " + file);
  return 0;
}

int build(const Invocation& call) {
  build_project(call.value("DIR"), call.env);
  return 0;
}

int validate_file(const Invocation& call) {
  return cli::print_findings(validate(Candidate::read(call.value("FILE"))), call.json) ? 0 : 1;
}

/// Only a config that was named counts: made-up requests must not reach the user's real services.
std::string settings_for(const std::string& name, const Invocation& call) {
  if (config::named_file(call.env, call.config_flag,
                         with_slashes(std::filesystem::current_path().string()))
          .empty()) {
    return "{}";
  }
  const config::Config config = cli::load_config(call);
  return config.plugin.contains(name) ? config.plugin.at(name).dump() : "{}";
}

int test(const Invocation& call) {
  Candidate plugin = Candidate::read(call.value("FILE"));
  plugin.settings = settings_for(plugin.about.name, call);
  Findings findings = validate(plugin);
  if (cli::none_failed(findings)) {
    if (plugin.about.offers(ODH_APPROVAL_ID)) run_isolated(approval_checks(), plugin, findings);
    if (plugin.about.offers(ODH_SANDBOX_ID)) run_sandbox_checks(plugin, call.env, findings);
  }
  return cli::print_findings(findings, call.json) ? 0 : 1;
}

int install(const Invocation& call) {
  const config::Config config = cli::load_config(call);
  const Candidate plugin = Candidate::read(call.value("FILE"));
  for (const Finding& it : validate(plugin)) {
    expect(it.status != Finding::Status::failed,
           call.value("FILE") + " was not installed: " + it.detail + "\n" + it.fix);
  }
  const std::string& name = plugin.about.name;
  const std::string path = install_plugin(plugin, config, call.locations);
  if (call.json) {
    cli::print_json(Json::Object{{"name", name}, {"file", path}});
  } else {
    cli::print_lines("Installed " + path + "\nTo use it: " +
                     (plugin.about.offers(ODH_SANDBOX_ID)
                          ? "odh run --backend " + name + " -- COMMAND"
                          : "add \"" + name + "\" to plugins.approval in odh's config"));
  }
  return 0;
}

int check(const Invocation& call) {
  run_check_here(call.value("NAME"));
  return 0;
}

cli::Command on_file(const char* name, const char* summary, int (*run)(const Invocation&)) {
  return {.name = name,
          .summary = summary,
          .positionals = {{"FILE", "The plugin's shared library", true}},
          .json = true,
          .run = run};
}

cli::Commands commands() {
  return {{.name = "new",
           .summary = "Make ./NAME: a small working plugin, with a test",
           .options = {{"--lang", "c|cpp", "The language; cpp unless given"}},
           .positionals = {{"KIND", "sandbox or approval", true}, {"NAME", "Its name", true}},
           .run = create},
          {.name = "build",
           .summary = std::string("Build DIR/build/NAME") + plugin_host::kPluginSuffix,
           .positionals = {{"DIR", "The plugin's folder", true}},
           .run = build},
          on_file("validate", "Check a plugin's ABI, in a child process", validate_file),
          on_file("test", "Run the conformance suite, with the settings in --config", test),
          on_file("install", "Validate a plugin and copy it into the drop-in folder", install),
          {.name = "check", .positionals = {{"NAME", "", true}}, .hidden = true, .run = check}};
}

}  // namespace
}  // namespace odh::plugin_tool

int main(int argc, char** argv) {
  return odh::cli::run_program({"odh-plugin", "Makes, builds, checks and installs odh plugins.",
                                odh::plugin_tool::commands()},
                               {argv + 1, argv + argc});
}
