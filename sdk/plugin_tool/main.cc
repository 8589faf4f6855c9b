// odh-plugin: the plugin author's tool.
#include <odh/approval.h>
#include <odh/runtime.h>
#include <odh/sandbox.h>

#include "cli/program.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "config/load.h"
#include "plugin_host/library.h"
#include "plugin_tool/installation.h"
#include "plugin_tool/isolated.h"
#include "plugin_tool/project.h"
#include "plugin_tool/runtime_checks.h"
#include "plugin_tool/sandbox_checks.h"
#include "plugin_tool/validation.h"

namespace odh::plugin_tool {
namespace {

using cli::Invocation;

int create(const Invocation& call) {
  const std::string name = call.value("NAME");
  create_project(call.value("KIND"), name, call.value("--lang", "cpp"));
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
config::Config named_config(const Invocation& call) {
  if (config::named_file(call.env, call.config_flag, cli::current_folder()).empty()) return {};
  return cli::load_config(call);
}

int test(const Invocation& call) {
  Candidate plugin = Candidate::read(call.value("FILE"));
  const config::Config config = named_config(call);
  const auto section = config.plugin.find(plugin.about.name);
  if (section != config.plugin.end()) plugin.settings = section->second.dump();
  Findings findings = validate(plugin);
  if (cli::none_failed(findings)) {
    if (plugin.about.offers(ODH_APPROVAL_ID)) run_isolated(approval_checks(), plugin, findings);
    if (plugin.about.offers(ODH_SANDBOX_ID)) run_sandbox_checks(plugin, call.env, findings);
    if (plugin.about.offers(ODH_RUNTIME_ID)) {
      run_runtime_checks(plugin, call.value("--image", "busybox"), config.plugins.runtime,
                         findings);
    }
  }
  return cli::print_findings(findings, call.json) ? 0 : 1;
}

std::string way_to_use(const plugin_host::Inspection& plugin) {
  if (plugin.offers(ODH_SANDBOX_ID)) return "odh run --backend " + plugin.name + " -- COMMAND";
  if (plugin.offers(ODH_RUNTIME_ID))
    return "set plugins.runtime to \"" + plugin.name + "\" in odh's config";
  return "add \"" + plugin.name + "\" to plugins.approval in odh's config";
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
    cli::print_lines("Installed " + path + "\nTo use it: " + way_to_use(plugin.about));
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
  cli::Command suite =
      on_file("test", "Run the conformance suite, with the settings in --config", test);
  suite.options = {
      {"--image", "IMAGE", "For a runtime: an image with a shell; busybox unless given"}};
  return {{.name = "new",
           .summary = "Make ./NAME: a small working plugin, with a test",
           .options = {{.name = "--lang",
                        .value_name = "LANGUAGE",
                        .help = "c, or cpp (the default)",
                        .choices = {"c", "cpp"}}},
           .positionals =
               {{"KIND", "sandbox, runtime or approval", true, {"sandbox", "runtime", "approval"}},
                {"NAME", "Its name", true}},
           .run = create},
          {.name = "build",
           .summary = std::string("Build DIR/build/NAME") + plugin_host::kPluginSuffix,
           .positionals = {{"DIR", "The plugin's folder", true}},
           .run = build},
          on_file("validate", "Check a plugin's ABI, in a child process", validate_file),
          suite,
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
