#include "plans/realise.h"

#include "base/files.h"
#include "base/number.h"
#include "base/spawn.h"
#include "devcontainer/documents.h"
#include "devcontainer/values.h"
#include "plans/base.h"
#include "plans/checkout_files.h"
#include "plans/cluster_images.h"
#include "plans/images.h"
#include "plans/layers.h"
#include "plans/user_ids.h"

namespace odh::plans {
namespace {

using namespace devcontainer;

std::string first_of(const Strings& choices) {
  for (const std::string& choice : choices) {
    if (!choice.empty()) return choice;
  }
  return "";
}

/// initializeCommand and builds take time, during which the checkout can change.
void require_still_real(const std::string& path, const std::string& what) {
  if (resolve_path(path).real == path && file_type(path) != FileType::link) return;
  throw Error(printable(what) + " has become a link since it was reviewed. Start again.");
}

void update_lockfile(const Plan& plan, const runtimes::Progress& progress) {
  if (plan.lockfile.path.empty()) return;
  try {
    features::update_lockfile(plan.lockfile.path, plan.lockfile.text,
                              features::lockfile_for(plan.features));
  } catch (const Error& error) {
    progress.say(plan.lockfile.path + " is out of date, and stays so: " + error.what() + "\n");
  }
}

bool needs_other_ids(const Plan& plan, const std::string& user, const runtimes::Runtime& runtime) {
  return flag_at(plan.merged, "updateRemoteUserUID", true) && own_user_id() != 0 &&
         user != "root" && !parse_integer(user) && !runtime.maps_user() && !runtime.is_remote();
}

/// As Compose has it, a service's entrypoint also cancels the image's command.
Strings own_command(const runtimes::Image& image, const Json& service) {
  const bool has_entrypoint = !value_at(service, "entrypoint").is_null();
  Strings argv = has_entrypoint ? texts_at(service, "entrypoint") : image.entrypoint;
  const Strings rest = has_entrypoint || !value_at(service, "command").is_null()
                           ? texts_at(service, "command")
                           : image.command;
  argv.insert(argv.end(), rest.begin(), rest.end());
  return argv;
}

/// Empty if the container's own will do.
Strings entrypoint_for(const Plan& plan, const Strings& own, const Strings& idle) {
  const bool idles = flag_at(plan.merged, "overrideCommand", !plan.compose) ||
                     (own.empty() && !plan.base_is_unseen);
  const Strings first = texts_at(plan.merged, "entrypoints");
  if (first.empty()) return idles ? idle : Strings{};
  std::string script = "trap 'exit 0' TERM\n";
  for (const std::string& one : first) script += "eval " + shell_quote(one) + "\n";
  Strings argv{"/bin/sh", "-c", script + "exec \"$@\"", "-"};
  const Strings& last = idles ? idle : own;
  argv.insert(argv.end(), last.begin(), last.end());
  return argv;
}

}  // namespace

runtimes::Workload realise(const Plan& plan, const std::string& name, const Strings& idle,
                           bool fresh, const Sources& sources) {
  if (const auto missing = missing_features(plan); !missing.empty()) {
    throw Error(missing.front().failure());
  }
  const Json& merged = plan.merged;
  const Json service = main_service(plan);
  runtimes::Workload workload{
      .name = name,
      // It covers one that the project's Dockerfile added, which nobody has reviewed.
      .labels = {{kMetadataLabel, label_of(plan).dump()}},
      .user = text_at(merged, "containerUser"),
      .env = variables_at(merged, "containerEnv"),
      .mounts = plan.mounts,
      .capabilities = texts_at(merged, "capAdd"),
      .security_options = texts_at(merged, "securityOpt"),
      .privileged = flag_at(merged, "privileged"),
      .init = flag_at(merged, "init"),
      .requirements = value_at(merged, "hostRequirements"),
      .folder = plan.checkout.folder};
  if (plan.compose) {
    workload.services = plan.compose->services;
    for (const std::string& folder : compose::folders_to_make(plan.compose->services.model)) {
      make_folder_within(folder, plan.checkout.root, "the source of a mount");
    }
  } else {
    workload.ports = published_ports(value_at(merged, "appPort"));
    workload.engine_arguments = texts_at(merged, "runArgs");
  }

  const runtimes::RuntimePtr runtime = sources.runtime(plan.compose.has_value());
  if (plan.build) require_still_real(plan.build->context, "the build's context");
  update_lockfile(plan, sources.progress);
  const runtimes::RuntimePtr engine = engine_for(plan, runtime);
  ImageSteps steps(plan, engine ? *engine : *runtime, fresh, sources);
  const std::string user =
      first_of({user_in(workload.engine_arguments), workload.user, text_at(service, "user"),
                steps.image().user, plan.base_is_unseen ? "" : "root"});
  workload.remote_user = first_of({text_at(merged, "remoteUser"), user});
  steps.install_features(plan.features, {user, workload.remote_user});
  steps.install_features(plan.personal_features, {user, workload.remote_user});
  const std::string remote_name = workload.remote_user.substr(0, workload.remote_user.find(':'));
  if (needs_other_ids(plan, remote_name, *runtime)) steps.align_ids(remote_name);
  workload.image = steps.image().id;
  const Strings own = own_command(steps.image(), service);
  workload.entrypoint = entrypoint_for(plan, own, idle);
  if (runtime->is_cluster()) {
    // It cannot look into an image.
    workload.user = user;
    if (workload.entrypoint.empty()) workload.entrypoint = own;
    if (engine) workload.image = publish(steps.image(), *engine, *runtime, sources);
  }

  for (const runtimes::Mount& mount : plan.mounts) {
    if (mount.type == "bind") require_still_real(mount.source, "the source of a mount");
  }
  return workload;
}

}  // namespace odh::plans
