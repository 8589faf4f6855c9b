#include "environments/work.h"

#include <filesystem>

#include "base/files.h"
#include "checkouts/snapshot.h"
#include "environments/porter.h"

namespace odh::environments {
namespace {

bool is_there(const Site& site) {
  return site.record.is_away() && site.record.made;
}

bool runs(const Site& site) {
  const auto container = site.record.made ? site.inspect() : std::nullopt;
  return container && container->state == "running";
}

/// What fails here shows in `unsaved`, and a snapshot has the files either way.
void try_exchange(const Site& site) try {
  if (site.git().has_news() && runs(site)) Shell(site).exchange_commits();
} catch (const Error&) {
  if (site.context.progress.stop.stop_requested()) throw;
}

/// Holds the start of the container at whose end its work was noted.
std::string noted_file(const Site& site) {
  return site.store() + "/work-noted";
}

std::string unused_file(const Site& site) {
  return site.store() + "/unused";
}

std::string unsaved_in(const Site& site, Shell& shell) {
  // One that was adopted has not been met yet.
  shell.send_branch();
  return site.away_git().unsaved(shell.for_git());
}

std::string unsaved_away(const Site& site) {
  if (file_type(unused_file(site)) != FileType::missing) return "";
  const auto container = site.inspect();
  if (container && container->state == "running") {
    Shell shell(site);
    return unsaved_in(site, shell);
  }
  if (container && container->state == "starting")
    throw Error("it is not running yet. " + container->detail);
  // On a cluster a stopped one has nothing but its volumes, so the porter may take its place.
  if (container && !site.record.is_on_cluster()) {
    if (read_file(noted_file(site), 1000) == container->started) return site.away_git().unsaved();
    throw Error("it was not odh that last stopped it");
  }
  if (!site.has_turn()) {
    Site own(site.context, site.checkout);
    own.take_turn();
    return is_there(own) ? unsaved_away(own) : "";
  }
  std::string unsaved;
  with_porter(site, {}, [&](Shell& shell) { unsaved = unsaved_in(site, shell); });
  return unsaved;
}

/// Of one that is away. Commits that were held back are saved, but are not on the branch.
std::string not_in_checkout(Site& site) {
  std::string why = unsaved_work(site);
  for (const checkouts::Notice& notice : site.away_git().notices()) why += " " + notice.text;
  return std::string(trim(why));
}

}  // namespace

std::string snapshot_work(Site& site) {
  if (!is_there(site)) {
    try_exchange(site);
    return checkouts::snapshot(site.checkout, site.store(), site.env);
  }
  try {
    site.require_answer();
    if (!runs(site)) return site.away_git().last_snapshot();
  } catch (const Error&) {
    return site.away_git().last_snapshot();
  }
  Shell shell(site);
  return site.away_git().snapshot(shell.for_git());
}

std::string commit_work(Site& site, const std::string& message) {
  const bool running = runs(site);
  if (is_there(site) && running) {
    Shell shell(site);
    return site.away_git().commit(shell.for_git(), message);
  }
  if (running) Shell(site).exchange_commits();
  if (const std::string lacking = is_there(site) ? not_in_checkout(site) : ""; !lacking.empty()) {
    throw Error("nothing was committed. " + lacking + " First start it with: odh up " +
                printable(shell_quote(site.record.folder)));
  }
  std::string tip = checkouts::commit_snapshot(site.checkout, site.store(), site.env, message);
  if (running) try_exchange(site);
  return tip;
}

std::string unsaved_work(Site& site) {
  if (!is_there(site)) {
    try_exchange(site);
    return site.git().unsaved();
  }
  try {
    return unsaved_away(site);
  } catch (const Error& error) {
    if (site.context.progress.stop.stop_requested()) throw;
    const std::string why = printable(error.what());
    return "There is no telling what work it has on " + site.record.whereabouts() + ": " + why +
           (why.ends_with('.') ? "" : ".");
  }
}

void note_work(const Site& site) {
  Shell shell(site);
  shell.send_branch();
  site.away_git().before_stop(shell.for_git());
}

void note_stopped(const Site& site, const runtimes::Container& was_running) {
  replace_file(noted_file(site), was_running.started);
}

void note_unused(const Site& site) {
  replace_file(unused_file(site), "");
}

void note_used(const Site& site) {
  std::filesystem::remove(unused_file(site));
}

}  // namespace odh::environments
