#include "environments/site.h"

#include <algorithm>

#include "base/files.h"
#include "base/path.h"
#include "checkouts/executed_files.h"
#include "environments/porter.h"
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

checkouts::Checkout checkout_around(const Context& context, const std::string& folder) {
  const ResolvedPath start = resolve_path(folder);
  const std::vector<Record> records = context.registry().all();
  const auto as_written = std::ranges::find(records, absolute_path(folder, "/"), &Record::folder);
  if (as_written != records.end()) return checkout_of(*as_written, context.env);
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

LockFile Site::locked(std::int64_t byte) const {
  make_folders(context.folder());
  LockFile lock(store() + ".lock");
  lock.lock(byte, context.progress.stop,
            [&] { say("Waiting for another odh, which is working on this environment"); });
  return lock;
}

void Site::take_turn() {
  if (turn_) return;
  turn_.emplace(locked(0));
  make_folders(store());
  record = context.registry().add(checkout);
}

void Site::take_commands_turn() {
  turn_.reset();
  commands_turn_.emplace(locked(1));
  const std::optional<Record> now = context.registry().find(record.id);
  if (!now || !now->made || now->made->container != record.made.value().container) {
    throw Error("another odh has replaced or removed the container");
  }
  record = *now;
}

runtimes::RuntimePtr Site::runtime_on(const Host& host, bool for_services) const {
  runtimes::RuntimePtr& kept = runtimes_[{host, for_services}];
  if (!kept) kept = context.runtime(host, env, for_services);
  if (!for_services) runtimes_[{{host.node, kept->name(), host.place}, false}] = kept;
  return kept;
}

runtimes::RuntimePtr Site::runtime(bool for_services) const {
  const std::string& configured = context.config->plugins.runtime;
  const Host here{"", configured};
  if (configured == "auto" || record.is_away() || runtime_on(here, false)->is_cluster())
    return own_runtime(for_services);
  return runtime_on(here, for_services);
}

runtimes::RuntimePtr Site::own_runtime(bool for_services) const {
  return runtime_on(context.host_of(record), for_services);
}

std::optional<runtimes::Container> Site::inspect() const {
  auto container = own_runtime()->inspect(record.name());
  if (container && record.is_away() && is_porter(*container)) container.reset();
  return container;
}

plans::Sources Site::sources() const {
  return {context.locations,
          env,
          [this](bool for_services) { return runtime(for_services); },
          for_hostile_text(context.progress),
          false,
          {},
          record.is_on_cluster() ? "" : record.node};
}

checkouts::Notices Site::notices(bool with_files) const try {
  if (!record.made) return {};
  checkouts::Notices all = record.is_away() ? away_git().notices() : git().notices();
  if (!with_files) return all;
  for (auto& notice : checkouts::changed_executed_files(store(), env)) all.push_back(notice);
  return all;
} catch (const Error& error) {
  return {{".", "odh cannot check it: " + printable(error.what())}};
}

}  // namespace odh::environments
