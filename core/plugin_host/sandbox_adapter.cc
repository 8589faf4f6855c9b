#include "plugin_host/sandbox_adapter.h"

#include <odh/sandbox.h>

#include <odh/types.hpp>

#include "base/error.h"
#include "base/number.h"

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
  const sdk::BorrowedList command(request.argv), inherited(request.env), domains(request.domains),
      denied(request.denied_domains);
  const odh_sandbox_request borrowed{.struct_size = sizeof borrowed,
                                     .uid = request.uid,
                                     .gid = request.gid,
                                     .network_ready = request.network_ready ? 1U : 0U,
                                     .paths = pointers.data(),
                                     .path_count = pointers.size(),
                                     .argv = command.get(),
                                     .terminal = sdk::borrow(request.terminal),
                                     .workspace = sdk::borrow(request.workspace),
                                     .private_folder = sdk::borrow(request.private_folder),
                                     .shell = sdk::borrow(request.shell),
                                     .command = sdk::borrow(request.command),
                                     .env = inherited.get(),
                                     .domains = domains.get(),
                                     .denied_domains = denied.get(),
                                     .proxy_port = request.proxy_port};

  sdk::Collector<Strings> argv, env, files, private_files, kept;
  sdk::Collector<std::string> port, error;
  const odh_launch_plan sinks{
      sizeof sinks,         0,           argv.sink(), env.sink(), files.sink(),
      private_files.sink(), port.sink(), kept.sink()};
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
  const Strings named = private_files.take();
  for (std::size_t at = 0; at < named.size(); at += 2) {
    if (at + 1 == named.size() || named[at].find('/') != std::string::npos) {
      throw failure("a private file lacks a plain name or content. Report this to its author.");
    }
    plan.private_files[named[at]] = named[at + 1];
  }
  plan.inner_proxy_port = static_cast<std::uint16_t>(parse_integer(port.take()).value_or(0));
  plan.kept_variables = kept.take();
  return plan;
}

}  // namespace odh::plugin_host
