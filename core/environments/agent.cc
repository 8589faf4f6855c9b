#include "environments/agent.h"

#include <algorithm>

#include "agents/opencode_config.h"
#include "base/files.h"
#include "base/memory_file.h"
#include "base/path.h"
#include "base/wire.h"
#include "config/personal.h"
#include "environments/agent_config.h"
#include "environments/agent_mounts.h"
#include "environments/agent_program.h"
#include "environments/checkout_folders.h"
#include "environments/helper_mounts.h"
#include "inside/away.h"

namespace odh::environments {
namespace {

using inside::Launched;

std::string plan_file(const Site& site) {
  return site.store() + "/agent";
}

std::string plan_of(const Site& site) {
  return read_file(plan_file(site), 100).value_or("");
}

Strings provider_keys(const Site& site, Strings& notes) {
  Strings keys, unset;
  for (const std::string& name :
       config::personal_for(*site.context.config, site.record.project).provider_keys) {
    const std::string value = site.context.env.get(name);
    value.empty() ? unset.push_back(name) : keys.push_back(name + "=" + value);
  }
  if (!unset.empty())
    notes.push_back("OpenCode does not get these provider keys, which are not set: " +
                    join(unset, ", "));
  return keys;
}

std::string shared_config(const Site& site, Strings& notes) {
  SharedConfig shared;
  for (const std::string& file : agents::opencode_user_files(site.context.env)) {
    try {
      const std::string text = read_file(file, 1 << 20).value_or("");
      if (!trim(text).empty()) shared.add(parse_json(text));
    } catch (const Error& error) {
      notes.push_back("OpenCode gets nothing from " + file + ": " + error.what());
    }
  }
  if (!shared.withheld.empty()) {
    notes.push_back(
        "These settings of your OpenCode stay on this machine: " + join(shared.withheld, ", ") +
        ". To pass one in, write it as {env:NAME} and add NAME to environments.provider_keys.");
  }
  return shared.settings.dump();
}

Launched send_order(Shell& shell, const inside::Start& start, const inside::Order& order,
                    std::string& said) {
  constexpr std::size_t kMostSaid = 2000;
  constexpr int kPatienceMs = 60'000;
  const Fd input = memory_file(wire::encode(order));
  said.clear();
  const auto keep = [&](int /*stream*/, std::string_view text) {
    said += text.substr(0, kMostSaid - said.size());
  };
  return static_cast<Launched>(
      shell.run(start, {.in = input.get(), .output = keep, .timeout_ms = kPatienceMs}));
}

}  // namespace

void plan_agent(const Site& site, bool wanted) {
  replace_file(plan_file(site), wanted ? "wanted" : "unwanted");
}

bool is_agent_wanted(const Site& site) {
  return plan_of(site) != "unwanted";
}

void expect_agent(const Site& site) {
  make_folders(site.store());
  replace_file(plan_file(site) + "-expected", "");
}

bool is_agent_expected(const Site& site) {
  return is_agent_wanted(site) || file_type(plan_file(site) + "-expected") == FileType::file;
}

bool is_agent_due(const Site& site) {
  return plan_of(site) == "launched";
}

void launch_agent(const Site& site, Shell& shell, bool restart) {
  const HostBuilds host =
      find_builds(site.context.config->opencode, site.env, checkout_folders(site));
  Strings notes;
  inside::Order order{
      {}, host.none_because, provider_keys(site, notes), shared_config(site, notes), restart};
  for (const HostBuild& build : host.builds) order.offers.push_back(offer_of(site, build));

  const inside::Start launch = shell.command({inside::kHelper, "launch"});
  std::string said;
  Launched outcome = send_order(shell, launch, order, said);
  while (outcome == Launched::wants_copy) {
    const auto offer = std::ranges::find(order.offers, said, &inside::Offer::program);
    if (offer == order.offers.end() || std::exchange(offer->present, true)) break;
    provide_build(site.context, host.builds.at(offer - order.offers.begin()));
    outcome = send_order(shell, launch, order, said);
  }
  switch (outcome) {
    case Launched::started:
      for (const std::string& note : notes) site.say(note);
      break;
    case Launched::runs:
      break;
    case Launched::runs_otherwise:
      site.say(
          "OpenCode keeps the keys and settings that it was started with. `odh stop` and `odh up` "
          "apply the new ones.");
      break;
    case Launched::missing:
      site.say(said);
      break;
    default:
      throw Error("its launch failed in the container: " + printable(trim(said)));
  }
  replace_file(plan_file(site), "launched");
}

std::optional<runtimes::Mount> agent_to_bring(const Site& site, Shell& shell) {
  const HostBuilds host =
      find_builds(site.context.config->opencode, site.env, checkout_folders(site));
  if (host.builds.empty()) return std::nullopt;
  inside::Order order;
  for (const HostBuild& build : host.builds)
    order.offers.push_back({offer_of(site, build).program, build.loader});
  inside::Start choose = shell.command({inside::kHelper, "choose"});
  choose.folder = "/";
  std::string said;
  send_order(shell, choose, order, said);
  for (std::size_t at = 0; at < host.builds.size(); ++at) {
    // The user's shell may have printed something first.
    if (!said.ends_with(order.offers[at].program)) continue;
    provide_build(site.context, host.builds[at]);
    return copy_mount(site.context, std::string(name_of(order.offers[at].program)),
                      inside::kOpenCodeFolder);
  }
  return std::nullopt;
}

}  // namespace odh::environments
