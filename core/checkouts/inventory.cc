#include "checkouts/inventory.h"

#include <algorithm>
#include <cerrno>
#include <deque>
#include <map>
#include <set>

#include "base/clock.h"
#include "base/error.h"
#include "base/path.h"
#include "checkouts/folder.h"
#include "policy/git_layout.h"
#include "policy/git_settings.h"
#include "resolve/defaults.h"
#include "resolve/digest.h"
#include "resolve/git_rules.h"

namespace odh::checkouts {
namespace {

constexpr std::size_t kMostEntries = 500'000, kMostItems = 50'000, kMostRepositories = 500;
constexpr int kPatienceMs = 10'000;
/// Other files are known by their stamps, so that touching one counts as a change.
constexpr std::size_t kLargestRead = 256 << 10, kMostRead = 2 << 20;

bool is_executed(std::string_view name) {
  static const auto names = [] {
    // Installed hooks of these tools do what the files say.
    std::set<std::string, std::less<>> all{".husky", ".githooks", ".pre-commit-config.yaml",
                                           "lefthook.yml", ".lefthook.yml"};
    for (const Strings* list : {&resolve::defaults().agent_names, &resolve::defaults().root_names})
      all.insert(list->begin(), list->end());
    return all;
  }();
  return names.contains(name);
}

bool is_dependency(std::string_view name) {
  return contains(resolve::defaults().dependency_folders, name);
}

class Search {
 public:
  Search(const std::string& root, const Environment& env, const Inventory* known)
      : root_(root), env_(env), known_(known) {}

  /// Breadth first, so that the limits cut off what lies deepest.
  Inventory run() {
    for (pending_.emplace_back(); !pending_.empty() && is_whole_;) {
      const auto [folder, group] = std::move(pending_.front());
      pending_.pop_front();
      try {
        search(folder, group);
      } catch (const Error&) {
        // The user runs nothing from a folder that is closed to them, such as a database's.
        if (can_enter(whole(folder)) || errno != EACCES)
          note(folder, group.empty() ? folder : group, "unlistable");
      }
    }
    Inventory inventory{root_.path(), {}, is_whole_};
    for (auto& entry : items_) inventory.items.push_back(std::move(entry.second));
    return inventory;
  }

 private:
  void search(const std::string& folder, const std::string& group) {
    if (steady_ms() > deadline_) is_whole_ = false;
    for (const FolderEntry& entry : root_.list(folder)) {
      if (++entries_ > kMostEntries || items_.size() > kMostItems) is_whole_ = false;
      // The top is searched in any case, or a flood could hide it.
      if (!is_whole_ && !folder.empty()) return;
      const auto path = [&] { return folder.empty() ? entry.name : folder + "/" + entry.name; };
      if (entry.name == ".git") {
        add_checkout(folder, path(), entry.type);
      } else if (!group.empty()) {
        if (name_of(folder) != "hooks" || !entry.name.ends_with(".sample")) add(path(), group);
      } else if (is_executed(entry.name)) {
        add(path(), path());
      } else if (entry.type == FileType::folder && !is_dependency(entry.name)) {
        pending_.emplace_back(path(), "");
      } else if (entry.name == "HEAD" && policy::is_git_dir(whole(folder))) {
        add_git_dir(whole(folder), folder.empty() ? entry.name : folder);
      }
    }
  }

  std::string whole(const std::string& path) const { return join_path(root_.path(), path); }

  void note(const std::string& path, const std::string& group, const std::string& digest) {
    items_[path] = {path, group, digest};
  }

  void add(const std::string& path, const std::string& group) {
    if (!seen_.insert(path).second) return;
    const FileType type = file_type(whole(path));
    if (type == FileType::folder) pending_.emplace_back(path, group);
    if (type == FileType::other) note(path, group, "special");
    if (type == FileType::file) add_file(path, group);
    if (type != FileType::link) return;
    note(path, group, "link " + resolve_path(whole(path)).real);
    add_named(whole(path));
  }

  /// What an absolute path leads to, and the links on the way, as far as they are in the checkout.
  void add_named(const std::string& path) {
    ResolvedPath found = resolve_path(path);
    if (!is_within(root_.path(), found.real)) found.links.push_back(found.real);
    for (const std::string& step : found.links) {
      if (!is_within(step, root_.path())) continue;
      const std::string relative(relative_to(step, root_.path()));
      add(relative, relative);
    }
  }

  void add_file(const std::string& path, const std::string& group) {
    const FileStamp stamp = stamp_of(whole(path));
    const std::string stamped = "stamp " + std::to_string(stamp.inode) + " " +
                                std::to_string(stamp.size) + " " + std::to_string(stamp.changed_ns);
    Inventory::Item& item = items_[path] = {path, group, stamped, stamp.settled() ? stamped : ""};
    const Inventory::Item* old = known_ == nullptr ? nullptr : known_->find(path);
    if (old != nullptr && (old->stamp == stamped || old->digest == stamped)) {
      item.digest = old->digest;
    } else if (stamp.size <= kLargestRead && read_ < kMostRead && (known_ == nullptr || old) &&
               std::ranges::none_of(split(path, '/'), is_dependency) && can_read(path)) {
      read_ += stamp.size + 4096;
      item.digest =
          resolve::sha256(root_.read(path, kLargestRead)) + (is_executable(whole(path)) ? "x" : "");
    }
  }

  bool can_read(const std::string& path) const try {
    return static_cast<bool>(root_.open(path));
  } catch (const Error&) {
    return false;
  }

  void add_checkout(const std::string& folder, const std::string& dot_git, FileType type) {
    if (type == FileType::folder) note(dot_git, dot_git, "folder");
    if (type == FileType::link) note(dot_git, dot_git, "link " + resolve_path(whole(dot_git)).real);
    if (type == FileType::file) add_file(dot_git, dot_git);
    if (++repositories_ > kMostRepositories) return void(is_whole_ = false);
    try {
      const auto repository =
          resolve::open_repository(folder.empty() ? root_.path() : whole(folder), home_);
      if (!repository) return;
      for (const std::string& git_dir : {repository->git_dir, repository->common_dir})
        add_git_dir(git_dir, dot_git);
      for (const resolve::GitConfig* config : {&user_, &repository->config}) {
        for (const std::string& path : config->included) add_named(path);
        for (const std::string& path : resolve::paths_named_by(*config, *repository, home_))
          add_named(path);
      }
    } catch (const Error&) {
      note(dot_git, dot_git, "unreadable");
    }
  }

  void add_git_dir(const std::string& git_dir, const std::string& group) {
    // A hook may be a link to a script in the checkout.
    for (const FolderEntry& hook : list_folder(git_dir + "/hooks")) {
      if (hook.type == FileType::link && ++entries_ < kMostEntries)
        add_named(git_dir + "/hooks/" + hook.name);
    }
    if (!is_within(git_dir, root_.path())) return;
    const auto relative = [&](const char* name) {
      return std::string(relative_to(join_path(git_dir, name), root_.path()));
    };
    for (const char* name :
         {"hooks", "commondir", "config.worktree", "rebase-merge/git-rebase-todo"})
      add(relative(name), group);
    if (file_type(git_dir + "/config") != FileType::file) return add(relative("config"), group);
    if (++repositories_ > 3 * kMostRepositories) return void(is_whole_ = false);
    const auto settings =
        policy::parse_git_config(root_.read(relative("config"), policy::kMaxGitConfigBytes));
    if (!settings) return add(relative("config"), group);
    std::string unsafe;
    for (const policy::GitSetting& setting : *settings) {
      if (!policy::is_harmless(setting, git_dir))
        unsafe += setting.key() + '\0' + setting.value + '\0';
    }
    note(relative("config"), group, resolve::sha256(unsafe));
  }

  Folder root_;
  const Environment& env_;
  const Inventory* known_;
  const std::string home_ = env_.home();
  const resolve::GitConfig user_ = resolve::user_git_config(env_, home_);
  std::deque<std::pair<std::string, std::string>> pending_;  ///< Folders, with their group if any.
  std::map<std::string, Inventory::Item> items_;
  std::set<std::string> seen_;
  std::size_t entries_ = 0, repositories_ = 0, read_ = 0;
  const std::int64_t deadline_ = steady_ms() + kPatienceMs;
  bool is_whole_ = true;
};

}  // namespace

const Inventory::Item* Inventory::find(const std::string& path) const {
  const auto found = std::ranges::lower_bound(items, path, {}, &Item::path);
  return found != items.end() && found->path == path ? &*found : nullptr;
}

Inventory take_inventory(const std::string& root, const Environment& env, const Inventory* known) {
  if (file_type(root) != FileType::folder) return {root};
  return Search(root, env, known).run();
}

}  // namespace odh::checkouts
