#include "plugin_host/sandbox_adapter.h"

#include <odh/sandbox.h>

#include <algorithm>
#include <odh/types.hpp>

#include "base/error.h"
#include "base/number.h"
#include "base/path.h"
#include "plugin_host/errand.h"
#include "plugin_host/problem.h"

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

std::vector<Strings> split_commands(const Strings& words) {
  std::vector<Strings> commands(1);
  for (const std::string& word : words) {
    if (word.empty()) {
      commands.emplace_back();
    } else {
      commands.back().push_back(word);
    }
  }
  std::erase(commands, Strings());
  return commands;
}

bool read_port_range(const std::string& text, LaunchPlan& plan) {
  if (text.empty()) return true;
  const auto ends = split(text, '-');
  if (ends.size() != 2) return false;
  const auto first = parse_integer(ends[0]).value_or(0), last = parse_integer(ends[1]).value_or(0);
  plan.first_proxy_port = static_cast<std::uint16_t>(first);
  plan.last_proxy_port = static_cast<std::uint16_t>(last);
  return 0 < first && first <= last && last <= UINT16_MAX;
}

Probe probe_of(const Instance& plugin) {
  sdk::Collector<std::string> detail, fix, error;
  sdk::Collector<Strings> enforces;
  odh_probe_result result{sizeof result, 0, detail.sink(), fix.sink(), enforces.sink()};
  const auto& sandbox = plugin.table<odh_sandbox>(ODH_SANDBOX_ID);
  if (sandbox.probe(plugin.handle(), &result, error.sink()) != ODH_OK) {
    return {false, "its probe failed: " + error.take(), fix.take()};
  }
  return {result.works == 1, detail.take(), fix.take(), enforces.take()};
}

LaunchPlan plan_of(const Instance& plugin, const SandboxRequest& request) {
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
                                     .proxy_port = request.proxy_port,
                                     .caller_pid = request.caller_pid};

  sdk::Collector<Strings> argv, env, files, private_files, kept, setup, teardown;
  sdk::Collector<std::string> port, ports, setup_input, error;
  const odh_launch_plan sinks{sizeof sinks,       0,
                              argv.sink(),        env.sink(),
                              files.sink(),       private_files.sink(),
                              port.sink(),        kept.sink(),
                              ports.sink(),       setup.sink(),
                              setup_input.sink(), teardown.sink()};
  const auto& sandbox = plugin.table<odh_sandbox>(ODH_SANDBOX_ID);
  if (sandbox.plan(plugin.handle(), &borrowed, &sinks, error.sink()) != ODH_OK) {
    throw Error(error.take());
  }
  LaunchPlan plan{argv.take(), env.take(), files.take()};
  if (plan.argv.empty() || !is_absolute(with_slashes(plan.argv.front()))) {
    throw Error("its launcher is not an absolute path. Report this to the plugin's author.");
  }
  const Strings named = private_files.take();
  for (std::size_t at = 0; at < named.size(); at += 2) {
    if (at + 1 == named.size() || named[at].find_first_of("/\\:") != std::string::npos) {
      throw Error("a private file lacks a plain name or content. Report this to its author.");
    }
    plan.private_files[named[at]] = named[at + 1];
  }
  plan.inner_proxy_port = static_cast<std::uint16_t>(parse_integer(port.take()).value_or(0));
  plan.kept_variables = kept.take();
  plan.setup = setup.take();
  plan.setup_input = setup_input.take();
  plan.teardown = split_commands(teardown.take());
  const auto is_relative = [](const Strings& step) {
    return !step.empty() && !is_absolute(step[0]);
  };
  if (is_relative(plan.setup) || std::ranges::any_of(plan.teardown, is_relative) ||
      !read_port_range(ports.take(), plan)) {
    throw Error("its setup, teardown or range of ports is malformed. Report this to its author.");
  }
  return plan;
}

}  // namespace

Probe SandboxAdapter::probe() const try {
  return result_in_time(name(), "probe", [instance = instance_] { return probe_of(*instance); });
} catch (const Problem& problem) {
  return {false, problem.reason, problem.fix};
}

LaunchPlan SandboxAdapter::plan(const SandboxRequest& request) const try {
  return result_in_time(name(), "plan",
                        [instance = instance_, request] { return plan_of(*instance, request); });
} catch (const Error& error) {
  throw Error("the sandbox plugin \"" + name() + "\" cannot plan this run: " + error.what());
}

}  // namespace odh::plugin_host
