#include "checkouts/git_dir.h"

#include <algorithm>

#include "base/clock.h"
#include "base/error.h"
#include "base/path.h"

namespace odh::checkouts {
namespace {

constexpr std::size_t kLargestList = 64 << 20, kLongestLine = 4096;

std::string line_of(const Folder& folder, const std::string& name) {
  const Fd file = folder.open(name);
  return file ? std::string(trim(read_some(file.get(), kLongestLine))) : "";
}

/// Visits all that lies below "refs", each folder before it is listed.
void walk_refs(const Folder& folder, const std::function<void(const std::string&, bool)>& visit) {
  constexpr std::size_t kMostEntries = 100'000;
  std::size_t count = 0;
  for (Strings pending{"refs"}; !pending.empty();) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    visit(name, true);
    for (const FolderEntry& entry : folder.list(name)) {
      if (++count > kMostEntries) throw Error("there are too many refs. Run git pack-refs --all");
      std::string path = name + "/" + entry.name;
      if (!is_ref_name(path)) continue;
      if (entry.type == FileType::file) visit(path, false);
      if (entry.type == FileType::folder) pending.push_back(std::move(path));
    }
  }
}

/// The folders, relative to the common one, that hold a worktree's HEAD. Each ends in "/".
Strings linked_worktrees(const Folder& common) {
  constexpr std::size_t kMost = 1000;
  Strings folders;
  for (const FolderEntry& entry : common.list("worktrees")) {
    if (folders.size() == kMost) throw Error("there are too many worktrees. Prune them");
    folders.push_back("worktrees/" + entry.name + "/");
  }
  return folders;
}

/// The lines of packed-refs that are about `name`; empty if there are none.
std::string_view packed_entry(std::string_view text, const std::string& name) {
  const std::size_t at = text.find(" " + name + "\n");
  if (at == std::string_view::npos) return {};
  const std::size_t start = text.rfind('\n', at) + 1;
  std::size_t end = at + name.size() + 2;
  if (text.substr(end).starts_with('^')) end = std::min(text.find('\n', end), text.size() - 1) + 1;
  return text.substr(start, end - start);
}

Error moved(const std::string& name) {
  return Error{printable(short_name(name)) + " changed while odh was updating it"};
}

}  // namespace

std::string head_text(const std::string& head) {
  return (is_object_id(head) ? "" : "ref: ") + head + "\n";
}

std::string operation_by(const std::function<bool(const char*)>& has) {
  for (const auto& [name, what] : {std::pair{"rebase-merge", "a rebase"},
                                   {"rebase-apply", "a rebase"},
                                   {"MERGE_HEAD", "a merge"},
                                   {"CHERRY_PICK_HEAD", "a cherry-pick"},
                                   {"REVERT_HEAD", "a revert"},
                                   {"sequencer", "a cherry-pick or revert"},
                                   {"BISECT_LOG", "a bisection"}}) {
    if (has(name)) return what;
  }
  return {};
}

GitDir::GitDir(const std::string& own, const std::string& common, bool is_bare, bool shared)
    : own_(own, shared), common_(common, shared), is_bare_(is_bare) {}

Refs GitDir::refs() const {
  // git packs a ref before it removes its file, so in this order none is missed.
  std::vector<std::pair<std::string, std::string>> loose;
  walk_refs(common_, [&](const std::string& name, bool is_folder) {
    if (is_folder) return;
    if (std::string id = line_of(common_, name); is_object_id(id)) loose.emplace_back(name, id);
  });
  Refs refs = parse_refs(common_.read("packed-refs", kLargestList));
  for (auto& [name, id] : loose) refs[name] = std::move(id);
  return refs;
}

std::string GitDir::head() const {
  std::string line = line_of(own_, "HEAD");
  if (is_object_id(line)) return line;
  if (line.starts_with("ref: refs/heads/") && is_ref_name(line.substr(5))) return line.substr(5);
  throw Error(printable(own_.path()) + "/HEAD names no branch or commit. Repair it");
}

Strings GitDir::stashes() const {
  Strings ids;
  const std::string log = common_.read("logs/refs/stash", 1 << 20);
  for (const std::string_view line : split(log, '\n')) {
    const auto words = split(line, ' ');
    if (words.size() > 1 && is_object_id(words[1])) ids.emplace_back(words[1]);
  }
  return ids;
}

std::string GitDir::operation() const {
  return operation_by([&](const char* name) { return own_.has(name); });
}

std::set<std::string> GitDir::branches_in_use() const {
  std::set<std::string> branches;
  Strings folders = linked_worktrees(common_);
  if (!is_bare_) folders.emplace_back();
  for (const std::string& folder : folders) {
    const std::string head = line_of(common_, folder + "HEAD");
    if (common_.path() + "/" + folder != own_.path() + "/" && head.starts_with("ref: "))
      branches.insert(head.substr(5));
    branches.insert(line_of(common_, folder + "rebase-merge/head-name"));
    branches.insert(line_of(common_, folder + "rebase-apply/head-name"));
    branches.insert(std::string(kBranches) + line_of(common_, folder + "BISECT_START"));
    const std::string stacked = common_.read(folder + "rebase-merge/update-refs", 1 << 16);
    for (const std::string_view line : split(stacked, '\n')) branches.emplace(line);
  }
  return branches;
}

std::vector<FileStamp> GitDir::stamps() const {
  // git replaces each of these files by renaming, which stamps its folder.
  std::vector<FileStamp> stamps{common_.stamp("")};
  for (const std::string& folder : linked_worktrees(common_))
    stamps.push_back(common_.stamp(folder));
  walk_refs(common_, [&](const std::string& name, bool is_folder) {
    if (is_folder) stamps.push_back(common_.stamp(name));
  });
  return stamps;
}

void GitDir::remove_packed(const std::string& name) const {
  // Held even if there is no entry, or git pack-refs could bring the ref back.
  Folder::Lock lock(common_, "packed-refs");
  std::string text = common_.read("packed-refs", kLargestList);
  if (const std::string_view entry = packed_entry(text, name); !entry.empty())
    lock.commit(text.erase(entry.data() - text.data(), entry.size()));
  common_.remove(name);
  common_.remove("logs/" + name);
}

void GitDir::update(const std::string& name, const std::string& from, const std::string& to) const {
  {
    Folder::Lock lock(common_, name);
    std::string now = line_of(common_, name);
    if (now.empty()) {
      const std::string packed = common_.read("packed-refs", kLargestList);
      const std::string_view entry = packed_entry(packed, name);
      now = entry.substr(0, entry.find(' '));
    }
    if (now != from) throw moved(name);
    if (!to.empty()) {
      if (from.empty()) common_.remove(name);  // An empty folder may be left of other refs.
      if (name.starts_with(kBranches)) log(name, from, to);
      return lock.commit(to + "\n");
    }
    remove_packed(name);
  }
  for (auto up = parent_of(name); std::ranges::count(up, '/') > 1; up = parent_of(up)) {
    for (const char* top : {"", "logs/"}) common_.remove(top + std::string(up));
  }
}

void GitDir::set_head(const std::string& from, const std::string& to,
                      const std::function<void()>& first) const {
  Folder::Lock lock(own_, "HEAD");
  if (head() != from) throw moved("HEAD");
  first();
  if (to != from) lock.commit(head_text(to));
}

void GitDir::log(const std::string& name, const std::string& from, const std::string& to) const {
  (name == "HEAD" ? own_ : common_)
      .append("logs/" + name, (from.empty() ? std::string(to.size(), '0') : from) + " " + to +
                                  " odh <odh@localhost> " + std::to_string(unix_time_ms() / 1000) +
                                  " +0000\todh: exchange with an environment\n");
}

}  // namespace odh::checkouts
