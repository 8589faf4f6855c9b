#include "plugin_host/sandbox_adapter.h"

#include <odh/sandbox.h>

#include <odh/types.hpp>

#include "base/error.h"

namespace odh::plugin_host {
namespace {

static_assert(static_cast<int>(PathRule::Access::hidden) == ODH_ACCESS_HIDDEN &&
              static_cast<int>(PathRule::Access::read) == ODH_ACCESS_READ &&
              static_cast<int>(PathRule::Access::write) == ODH_ACCESS_WRITE &&
              static_cast<int>(PathRule::Kind::folder) == ODH_KIND_FOLDER &&
              static_cast<int>(PathRule::Kind::file) == ODH_KIND_FILE &&
              static_cast<int>(PathRule::Kind::link) == ODH_KIND_LINK);

odh_path_rule borrow(const PathRule& rule) {
  return {.struct_size = sizeof(odh_path_rule),
          .access = static_cast<std::uint32_t>(rule.access),
          .kind = static_cast<std::uint32_t>(rule.kind),
          .path = sdk::borrow(rule.path),
          .source = sdk::borrow(rule.source)};
}

}  // namespace

Probe SandboxAdapter::probe() const {
  sdk::Collector<std::string> detail, fix, error;
  sdk::Collector<Strings> enforces;
  odh_probe_result result{sizeof result, 0, detail.sink(), fix.sink(), enforces.sink()};
  const auto& sandbox = instance_->table<odh_sandbox>(ODH_SANDBOX_ID);
  if (sandbox.probe(instance_->handle(), &result, error.sink()) != ODH_OK) {
    return {false, "its probe failed: " + error.take(), fix.take()};
  }
  return {result.works == 1, detail.take(), fix.take(), enforces.take()};
}

LaunchPlan SandboxAdapter::plan(const SandboxRequest& request) const {
  std::vector<odh_path_rule> rules;
  std::vector<const odh_path_rule*> pointers;
  rules.reserve(request.paths.size());
  pointers.reserve(request.paths.size());
  for (const PathRule& rule : request.paths) pointers.push_back(&rules.emplace_back(borrow(rule)));
  const sdk::BorrowedList command(request.argv);
  const odh_sandbox_request borrowed{.struct_size = sizeof borrowed,
                                     .uid = request.uid,
                                     .gid = request.gid,
                                     .network_ready = request.network_ready ? 1U : 0U,
                                     .paths = pointers.data(),
                                     .path_count = pointers.size(),
                                     .argv = command.get(),
                                     .terminal = sdk::borrow(request.terminal)};

  sdk::Collector<Strings> argv, env, files;
  sdk::Collector<std::string> error;
  const odh_launch_plan sinks{sizeof sinks, 0, argv.sink(), env.sink(), files.sink()};
  const auto& sandbox = instance_->table<odh_sandbox>(ODH_SANDBOX_ID);
  const auto failure = [&](const std::string& reason) {
    return Error("the sandbox plugin \"" + name() + "\" cannot plan this run: " + reason);
  };
  if (sandbox.plan(instance_->handle(), &borrowed, &sinks, error.sink()) != ODH_OK) {
    throw failure(error.take());
  }
  LaunchPlan plan{argv.take(), env.take(), files.take()};
  if (plan.argv.empty() || !plan.argv.front().starts_with('/')) {
    throw failure("its launcher is not an absolute path. Report this to the plugin's author.");
  }
  return plan;
}

}  // namespace odh::plugin_host
