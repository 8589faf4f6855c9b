#include "guard/warden.h"

#include <fcntl.h>
#include <sys/file.h>

#include "base/path.h"
#include "guard/call.h"
#include "guard/git_files.h"
#include "policy/instructions.h"

namespace odh::guard {

using policy::GitRole;

namespace {

/// Whether making this name turns its folder into a repository.
bool completes_repository(const Place& place) {
  if (!policy::marks_git_dir(place.name)) return false;
  const std::string folder(parent_of(place.path));
  return !is_repository(folder) && is_repository(folder, place.name);
}

/// Whether `path` exists below `top`, or has a link on the way.
bool may_lead_somewhere(std::string_view top, std::string_view path) {
  std::string reached(top);
  for (const std::string_view name : split(path, '/')) {
    reached = join_path(reached, name);
    const FileType type = known_type(reached);
    if (type == FileType::missing || type == FileType::link) return type == FileType::link;
  }
  return true;
}

}  // namespace

void Warden::refuse(const std::string& path, const policy::Ruling& ruling, const char* kind) {
  Denial denial = policy::explain(kind, path, ruling);
  const bool in_git = inside_git_dir(path);
  const bool urgent =
      denial.kind == "write" && (in_git || is_within(path, judge_.rules().workspace));
  if (urgent && !in_git && caller_.is_git()) {
    denial.remedy =
        "If git was checking it out, finish outside the sandbox: repeat the command if "
        "it stopped, or else run `git -C " +
        shell_quote(parent_of(path)) + " restore -- " + shell_quote(name_of(path)) + "`.";
  }
  reporter_.denied(denial, urgent);
  throw Errno{EACCES};
}

void Warden::refuse_git(const std::string& path, const std::string& setting) {
  if (setting.empty()) refuse(path, {false, &policy::git_runs_it()});
  const policy::Reason reason{
      setting + " could make the host's git run a program (default)",
      "Do it outside the sandbox. For one command, a setting can be given with git -c."};
  refuse(path, {false, &reason});
}

void Warden::report_full_disk(const std::string& path) {
  const policy::Reason reason{"the disk did not take its new content",
                              "Free some space, and try again."};
  refuse(path, {false, &reason});
}

bool Warden::inside_git_dir(const std::string& path) const {
  return policy::inside_git_dir(path, judge_.rules().workspace) && !judge_.is_lifted(path);
}

void Warden::require_writable(const std::string& path, bool is_folder) {
  const policy::Ruling ruling = judge_.judge(path, is_folder).write;
  if (!ruling.allowed) refuse(path, ruling);
}

void Warden::explain_failure(const std::string& path) {
  const policy::Ruling ruling = judge_.judge(path, false).write;
  if (!ruling.allowed) reporter_.denied(policy::explain("write", path, ruling));
}

void Warden::require_unpinned(const std::string& path) {
  if (const policy::PathEntry* entry = judge_.rule_below(path)) {
    const policy::Reason reason{"it holds " + entry->path + ", which must stay where it is: " +
                                    judge_.rules().reasons[entry->reason].rule,
                                "Make this change outside the sandbox."};
    refuse(path, {false, &reason});
  }
}

void Warden::require_vetted(int folder, const std::string& path) {
  if (judge_.is_lifted(path)) return;
  if (const auto name = vet_git_dir(folder, path)) refuse_git(join_path(path, *name));
}

void Warden::require_harmless_link(const std::string& path, const auto& text) {
  if (policy::holds_instructions(path, judge_.rules().workspace) && !judge_.is_lifted(path) &&
      !policy::leads_to_instructions(text())) {
    refuse(path, {false, &policy::agents_follow_it()});
  }
}

void Warden::take_turn_for(const Place& place) const {
  if (place.name != ".git" && !policy::marks_git_dir(place.name)) return;
  // The shared lock is let go first, so another guard may move the folder meanwhile.
  ::flock(lock_, LOCK_EX);
  if (read_link(path_through(place.folder.get())) != parent_of(place.path)) throw Errno{ENOENT};
}

void Warden::require_no_hooks(std::string_view checkout, FileType dot_git) {
  for (const policy::HooksPath& hooks : judge_.rules().hooks_paths) {
    const std::string folder = join_path(checkout, hooks.folder);
    if (hooks.applies_to(dot_git) && !judge_.is_lifted(folder) &&
        may_lead_somewhere(checkout, hooks.folder))
      refuse_git(folder);
  }
}

void Warden::may_read(const Place& place) {
  if (place.path.starts_with(protocol::kGuardFolder)) return;
  const policy::Ruling ruling = judge_.judge(place.path, place.type() == FileType::folder).read;
  // Folders on the way to something readable are the backend's own, and hold nothing else.
  const bool on_the_way =
      place.type() == FileType::folder &&
      (place.path == "/" || judge_.rule_below(place.path, policy::Effect::allow_read) ||
       judge_.rule_below(place.path, policy::Effect::allow_write)) &&
      !is_within(place.path, judge_.rules().workspace);
  if (!ruling.allowed && !on_the_way) refuse(place.path, ruling, "read");
}

void Warden::may_write(const Place& place) {
  const bool is_folder = place.type() == FileType::folder;
  require_writable(place.path, is_folder);
  const GitRole found = role(place.path, is_folder);
  if (found == GitRole::none || found == GitRole::plain_folder) return;
  if (found != GitRole::pointer || !caller_.is_git()) refuse_git(place.path);
}

void Warden::may_create(const Place& place, FileType type, std::string_view link_text) {
  take_turn_for(place);
  const bool is_folder = type == FileType::folder;
  require_writable(place.path, is_folder);
  if (type == FileType::link) {
    require_unpinned(place.path);
    require_harmless_link(place.path, [&] { return link_text; });
    // The host's git would write through a link in its folder. "testing" is git's own probe.
    if (link_text != "testing" && inside_git_dir(place.path)) {
      refuse_git(place.path);
    }
  }
  // A pointer can only lead to a repository, and every repository is vetted.
  const GitRole found = role(place.path, is_folder);
  const bool harmless = found == GitRole::none || (found == GitRole::plain_folder && is_folder) ||
                        (found == GitRole::pointer && type == FileType::file && caller_.is_git());
  if (!harmless) refuse_git(place.path);

  if (place.name == ".git") require_no_hooks(parent_of(place.path), type);
  if (judge_.is_lifted(parent_of(place.path)) || !completes_repository(place)) return;
  if (type == FileType::link) refuse_git(place.path);
  require_vetted(place.folder.get(), std::string(parent_of(place.path)));
}

void Warden::may_remove(const Place& place) {
  take_turn_for(place);
  const bool is_folder = place.type() == FileType::folder;
  require_writable(place.path, is_folder);
  const GitRole found = role(place.path, is_folder);
  const std::string folder(parent_of(place.path));
  // A repository with nothing protected in it may go as a whole, its config included.
  if (found == GitRole::hook || (found == GitRole::config && judge_.rule_below(folder))) {
    refuse_git(place.path);
  }
  if (place.name == ".git") require_unpinned(place.path);
  // Linked worktrees would go on using a folder that no longer looks like a repository.
  if (policy::marks_git_dir(place.name) && name_of(folder) != ".git" &&
      known_type(folder + "/worktrees") != FileType::missing && policy::is_git_dir(folder) &&
      !judge_.is_lifted(folder)) {
    refuse_git(place.path);
  }
}

void Warden::may_arrive(const Place& from, const Place& to) {
  const bool is_folder = from.type() == FileType::folder;
  if (role(to.path, is_folder) != GitRole::none) refuse_git(to.path);
  const bool keeps_text = from.type() == FileType::link && !from.object && !inside_git_dir(to.path);
  may_create(to, from.type(),
             keeps_text ? read_link(from.folder.get(), from.name).value_or("") : "");
}

void Warden::may_link(const Place& from, const Place& to) {
  if (!from.object) {
    const policy::Verdict verdict = judge_.judge(from.path, false);
    // What is only readable lies on another mount, and tools answer this error by copying.
    if (verdict.read.allowed && !verdict.write.allowed) throw Errno{EXDEV};
    // A second name would stay visible once the host has put secrets in the file.
    if (verdict.read.allowed && judge_.has_secret_name(from.path)) throw Errno{EXDEV};
    require_writable(from.path, false);
    if (role(from.path, false) != GitRole::none) refuse_git(from.path);
  }
  may_arrive(from, to);
  if (!from.object && judge_.has_secret_name(to.path)) throw Errno{EXDEV};
}

void Warden::may_move(const Place& from, const Place& to) {
  const bool is_folder = from.type() == FileType::folder;
  may_remove(from);
  if (role(from.path, is_folder) != GitRole::none) refuse_git(from.path);
  may_arrive(from, to);
  if (!is_folder && from.info.st_nlink > 1 && judge_.has_secret_name(to.path)) throw Errno{EXDEV};
  if (!is_folder) return;

  require_unpinned(from.path);
  require_unpinned(to.path);
  // A worktree's entry finds its repository two folders up, so the three cannot part.
  const auto holds = [&](const char* name) {
    return known_type(join_path(from.path, name)) != FileType::missing;
  };
  const bool ties_worktree =
      (holds("commondir") && policy::is_git_dir(from.path)) ||
      (from.name == "worktrees" && policy::is_git_dir(std::string(parent_of(from.path)))) ||
      (from.name == ".git" && holds("worktrees"));
  if (ties_worktree && !judge_.is_lifted(from.path)) refuse_git(from.path);

  const bool enters_git = to.name == ".git" || inside_git_dir(to.path) ||
                          (!judge_.is_lifted(to.path) && completes_repository(to));
  if (!enters_git && !is_within(to.path, judge_.rules().workspace) &&
      !is_within(from.path, judge_.rules().workspace)) {
    return;
  }
  const Fd folder = open_without_links(from.folder.get(), from.name, O_RDONLY | O_DIRECTORY);
  may_move_contents(or_fail(folder.get()), from.path, to.path, enters_git);
  if (to.name == ".git") require_vetted(folder.get(), to.path);
}

void Warden::may_move_contents(int folder, const std::string& from, const std::string& to,
                               bool enters_git) {
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string was = join_path(from, entry.name), becomes = join_path(to, entry.name);
    const bool is_folder = entry.type == FileType::folder;
    require_writable(was, is_folder);
    require_writable(becomes, is_folder);
    if (entry.type == FileType::link) {
      if (enters_git) refuse_git(becomes);
      // One that the user made may move about in the workspace.
      if (!is_within(was, judge_.rules().workspace)) {
        require_harmless_link(becomes, [&] { return read_link(folder, entry.name).value_or(""); });
      }
    }
    if (!is_folder) continue;
    // A folder that cannot be listed could hold anything.
    const Fd inner = open_without_links(folder, entry.name, O_RDONLY | O_DIRECTORY);
    may_move_contents(or_fail(inner.get()), was, becomes, enters_git);
  }
}

}  // namespace odh::guard
