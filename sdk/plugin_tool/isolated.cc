#include "plugin_tool/isolated.h"

#include <odh/types.hpp>

#include "base/spawn.h"
#include "plugin_host/isolation.h"
#include "plugin_host/library.h"
#include "plugin_tool/runtime_checks.h"

namespace odh::plugin_tool {
namespace {

constexpr int kTimeoutSeconds = 60;
constexpr int kSettingsFd = 3, kSubjectFd = 4;
constexpr std::string_view kPassed = "passed", kNotOffered = "not offered";

void refuses_unknown_ids(const Loaded& plugin) {
  // All but the first catch a comparison that stops early or relies on a terminator.
  for (const std::string_view id :
       {std::string_view("odh.unknown/1"), std::string_view("odh.sandbox/10"),
        std::string_view("odh.approval/10"), std::string_view("odh.sandbox/1", 11),
        std::string_view("odh.approval/1", 12), std::string_view("odh.runtime/10"),
        std::string_view("odh.runtime/1", 11)}) {
    expect(plugin.descriptor.query(sdk::borrow(id)) == nullptr,
           "query gives a table for \"" + std::string(id) + "\". Compare the id's size and bytes.");
  }
}

}  // namespace

std::shared_ptr<const plugin_host::Instance> Loaded::create() const {
  return std::make_shared<plugin_host::Instance>(
      descriptor, settings, Install::current(),
      plugin_host::ProgramSearch::for_plugin(std::string(sdk::view(descriptor.name)),
                                             Environment::current()));
}

IsolatedChecks descriptor_checks() {
  return {{"query", "it gives null for an unknown id", refuses_unknown_ids}};
}

void run_isolated(const IsolatedChecks& checks, const Candidate& plugin, Findings& findings) {
  for (const IsolatedCheck& check : checks) {
    bool offered = true;
    findings.push_back(attempt(check.name, check.promise, [&] {
      const Captured child = run_captured(
          {Install::current().bin_dir() + "/odh-plugin" + kProgramSuffix, "check", check.name},
          current_environment_entries(), kTimeoutSeconds * 1000, plugin.bytes,
          {plugin.settings, plugin.subject});
      expect(!child.timed_out, "it hangs: the check did not end within a minute");
      expect(child.status <= 128, "it crashes (signal " + std::to_string(child.status - 128) + ")");
      expect(child.status == 0 && !child.out.empty(),
             "it exits (status " + std::to_string(child.status) + ") " + child.err.substr(0, 300));
      offered = child.out != kNotOffered;
      expect(child.out == kPassed, child.out);
    }));
    if (!offered) findings.pop_back();
  }
}

void run_check_here(const std::string& name) {
  const Fd report = plugin_host::become_expendable(2 * kTimeoutSeconds);
  const std::string settings = read_up_to(kSettingsFd, std::string::npos);
  const std::string subject = read_up_to(kSubjectFd, std::string::npos);
  const Loaded plugin{*plugin_host::load_library(read_up_to(0, std::string::npos)), settings,
                      subject};
  for (const IsolatedChecks& checks : {descriptor_checks(), approval_checks(), runtime_checks()}) {
    for (const IsolatedCheck& check : checks) {
      if (check.name != name) continue;
      try {
        write_all(report.get(),
                  attempt(name, std::string(kPassed), [&] { check.run(plugin); }).detail);
      } catch (const NotOffered&) {
        write_all(report.get(), kNotOffered);
      }
    }
  }
}

}  // namespace odh::plugin_tool
