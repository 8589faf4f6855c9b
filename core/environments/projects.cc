#include "environments/projects.h"

#include <algorithm>
#include <deque>
#include <set>

#include "base/clock.h"
#include "base/path.h"
#include "checkouts/worktrees.h"
#include "resolve/defaults.h"

namespace odh::environments {
namespace {

using checkouts::Checkout;

constexpr int kDeepest = 4;
constexpr std::size_t kMostFolders = 20'000, kMostFound = 500;
constexpr std::int64_t kSearchMs = 2000;

bool could_be_project(const std::string& folder) {
  return file_type(folder + "/.git") != FileType::missing || has_devcontainer(folder);
}

bool is_worth_entering(const FolderEntry& entry) {
  return entry.type == FileType::folder && !entry.name.starts_with('.') &&
         !contains(resolve::defaults().dependency_folders, entry.name);
}

/// Breadth first, so that a limit costs the deepest. False if one was reached.
bool search(const Strings& roots, const std::function<bool(const std::string&)>& take) {
  const std::int64_t deadline = steady_ms() + kSearchMs;
  std::deque<std::pair<std::string, int>> queue;
  for (const std::string& root : roots) queue.emplace_back(resolve_path(root).real, 0);
  std::size_t met = 0;
  for (; !queue.empty(); queue.pop_front()) {
    const auto& [folder, depth] = queue.front();
    const bool is_one = could_be_project(folder);
    if (steady_ms() > deadline || (is_one && !take(folder))) return false;
    if ((is_one && depth > 0) || depth == kDeepest) continue;
    for (const FolderEntry& entry : list_folder(folder)) {
      if (is_worth_entering(entry) && ++met <= kMostFolders)
        queue.emplace_back(join_path(folder, entry.name), depth + 1);
    }
  }
  return met <= kMostFolders;
}

}  // namespace

bool has_devcontainer(const std::string& folder) try {
  return !plans::find_config(folder, "").empty();
} catch (const UsageError&) {
  return true;
}

Json describe(const Project& project, const std::vector<Record>& records, const Environment& env) {
  std::vector<Checkout> all = checkouts::checkouts_of(project.path, env);
  for (const Record& record : records) {
    if (record.project == project.path && std::ranges::count(all, record.id, &Checkout::id) == 0)
      all.push_back({record.folder, record.folder, record.project, record.id});
  }
  Json::Array listed;
  for (const Checkout& checkout : all) {
    const std::string branch = checkouts::branch_of(checkout, env);
    const bool is_known = std::ranges::count(records, checkout.id, &Record::id) != 0;
    listed.emplace_back(Json::Object{{"path", checkout.folder},
                                     {"branch", or_null(branch)},
                                     {"main", checkout.folder == project.path},
                                     {"environment", is_known ? checkout.id : Json()}});
  }
  return Json::Object{{"id", project.id},
                      {"path", project.path},
                      {"name", std::string(name_of(project.path))},
                      {"has_config", has_devcontainer(project.path)},
                      {"checkouts", listed}};
}

Json find_projects(const Context& context) {
  const std::vector<Project> known = context.registry().projects();
  std::set<std::string> paths;
  const bool is_whole = search(context.config->project_roots, [&](const std::string& folder) {
    const std::string project = checkouts::checkout_at(folder, context.env).project;
    if (std::ranges::count(known, project, &Project::path) != 0) return true;
    if (paths.size() == kMostFound) return false;
    paths.insert(project);
    return true;
  });
  Json::Array found;
  for (const std::string& path : paths)
    found.emplace_back(Json::Object{{"path", path}, {"has_config", has_devcontainer(path)}});
  return Json::Object{
      {"roots", context.config->project_roots}, {"found", found}, {"truncated", !is_whole}};
}

}  // namespace odh::environments
