#include "environments/porter.h"

#include <odh/runtime.h>

#include "compose/documents.h"
#include "config/personal.h"
#include "environments/agent.h"
#include "environments/away_mounts.h"
#include "environments/work.h"
#include "plans/flags.h"

namespace odh::environments {
namespace {

/// Ids on a volume mean the same only under the same mapping.
Strings mapping_of(const runtimes::Workload& workload) {
  Strings flags;
  for (const plans::Flag& flag : plans::run_flags(workload.engine_arguments)) {
    if (contains({"userns", "uidmap", "gidmap"}, flag.name))
      flags.push_back("--" + flag.name + "=" + flag.value.real);
  }
  if (!workload.services) return flags;
  const runtimes::Services& services = *workload.services;
  const std::string mode =
      compose::text_at(services.model.at("services").at(services.main), "userns_mode");
  if (!mode.empty()) flags.push_back("--userns=" + mode);
  return flags;
}

void give_volumes(const Site& site) {
  const Pipe said = make_pipe();
  if (site.own_runtime()->exec(site.record.name(),
                               {{inside::kHelper, "give"}, "0", -1, -1, said.write.get()},
                               site.context.progress.stop) == 0)
    return;
  const std::string why =
      wait_readable(said.read.get(), 0) ? read_some(said.read.get(), 1000) : "its helper was ended";
  throw Error("the workspace on " + site.record.whereabouts() +
              " could not be prepared: " + printable(trim(why)));
}

}  // namespace

bool is_porter(const runtimes::Container& container) {
  const auto found = container.labels.find(ODH_LABEL_TRANSIENT);
  return found != container.labels.end() && found->second == "true";
}

void with_porter(const Site& site, const runtimes::Workload& like,
                 const std::function<void(Shell&)>& work) {
  const Made& made = site.record.made.value();
  const runtimes::RuntimePtr runtime = site.own_runtime();
  const runtimes::Progress progress = site.sources().progress;
  const runtimes::Workload porter{
      .name = site.record.name(),
      .labels = {{ODH_LABEL_TRANSIENT, "true"}},
      .image = made.image,
      .user = made.user,
      .remote_user = made.user,
      .env = like.env,
      .entrypoint = {inside::kHelper, "idle"},
      .mounts = own_mounts(site.context),
      .engine_arguments = mapping_of(like),
      .requirements = site.record.is_on_cluster() ? like.requirements : Json(),
      .folder = "/"};
  runtime->remove(porter.name, false, progress);
  runtime->create(porter, progress);
  std::exception_ptr failure;
  try {
    give_volumes(site);
    Shell shell(site);
    work(shell);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  runtime->remove(porter.name, false, {});
  if (failure) std::rethrow_exception(failure);
}

void furnish(const Site& site, runtimes::Workload& workload) {
  Strings personal = config::personal_for(*site.context.config, site.checkout.project).mounts;
  for (const std::string& notice : skip_binds(personal)) site.say(notice);
  site.say("Preparing the workspace on " + site.record.whereabouts());
  workload.labels[ODH_LABEL_TRANSIENT] = "false";
  with_porter(site, workload, [&](Shell& shell) {
    note_used(site);
    shell.send_branch();
    if (!is_agent_expected(site)) return;
    if (auto agent = agent_to_bring(site, shell)) workload.mounts.push_back(std::move(*agent));
  });
}

}  // namespace odh::environments
