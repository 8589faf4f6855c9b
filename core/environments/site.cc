#include "environments/site.h"

#include <algorithm>

#include <thread>

#include "base/files.h"
#include "base/path.h"
#include "checkouts/executed_files.h"
#include "environments/start_log.h"
#include "plugin_host/host.h"

namespace odh::environments {
namespace {

checkouts::Checkout checkout_of(const Record& record, const Environment& env) {
  if (resolve_path(record.folder).type == FileType::folder) {
    checkouts::Checkout now = checkouts::checkout_at(record.folder, env);
    if (now.id == record.id) return now;
  }
  return {record.folder, record.folder, record.project, record.id};
}

bool has_config(const std::string& folder) {
  return file_type(folder + "/.devcontainer") != FileType::missing ||
         file_type(folder + "/.devcontainer.json") != FileType::missing;
}

}  // namespace

runtimes::RuntimePtr Context::runtime(const std::string& name, const Environment& safe_env) const {
  config::Config naming = *config;
  naming.plugins.runtime = name;
  return runtimes::select(plugins, naming, safe_env, false);
}

checkouts::Checkout checkout_around(const Context& context, const std::string& folder) {
  const ResolvedPath start = resolve_path(folder);
  const std::vector<Record> records = context.registry().all();
  std::optional<checkouts::Checkout> here;
  if (start.type == FileType::folder) here = checkouts::checkout_at(start.real, context.env);
  const bool in_repository = here && file_type(here->root + "/.git") != FileType::missing;
  for (std::string at = start.real;; at = parent_of(at)) {
    const auto known = std::ranges::find(records, at, &Record::folder);
    if (known != records.end()) return checkout_of(*known, context.env);
    if (!here) throw UsageError(printable(folder) + " is not a folder");
    // Outside a repository, a config further up could be anyone's.
    if (at == here->folder && has_config(at)) return *here;
    if (in_repository && (has_config(at) || at == here->root))
      return checkouts::checkout_at(at, context.env);
    if (is_root(at)) return *here;
  }
}

Site::Site(Context given, checkouts::Checkout place)
    : context(std::move(given)),
      checkout(std::move(place)),
      env(plugin_host::without_path_entries_in(context.env, checkout.root)),
      record(context.registry()
                 .find(checkout.id)
                 .value_or(Record{checkout.id, checkout.project, checkout.folder})) {}

Site::Site(const Context& given, const Record& known)
    : Site(given, checkout_of(known, given.env)) {}

void Site::take_turn() {
  if (turn_) return;
  make_folders(context.folder());
  turn_.emplace(store() + ".lock");
  for (bool told = false; !turn_->try_lock(0); told = true) {
    if (!told) say("Waiting for another odh, which is changing this environment");
    if (context.progress.stop.stop_requested()) throw Error("cancelled");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  make_folders(store());
  record = context.registry().add(checkout);
}

runtimes::RuntimePtr Site::runtime(bool for_services) const {
  runtimes::RuntimePtr& kept = runtimes_[for_services ? 1 : 0];
  if (!kept) kept = runtimes::select(context.plugins, *context.config, env, for_services);
  return kept;
}

runtimes::RuntimePtr Site::own_runtime() const {
  if (!record.made || (runtimes_[0] && runtimes_[0]->name() == record.made->runtime))
    return runtime();
  if (!own_ || own_->name() != record.made->runtime)
    own_ = context.runtime(record.made->runtime, env);
  return own_;
}

std::optional<runtimes::Container> Site::inspect() const {
  return own_runtime()->inspect(record.name());
}

plans::Sources Site::sources() const {
  return {context.locations, env, [this](bool for_services) { return runtime(for_services); },
          for_hostile_text(context.progress)};
}

checkouts::Notices Site::notices(bool with_files) const {
  if (!record.made) return {};
  checkouts::Notices all = git().notices();
  if (!with_files) return all;
  for (auto& notice : checkouts::changed_executed_files(store(), env)) all.push_back(notice);
  return all;
}

}  // namespace odh::environments
