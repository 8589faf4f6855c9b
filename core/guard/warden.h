#pragma once

#include <string>
#include <string_view>

#include "guard/caller.h"
#include "guard/lookup.h"
#include "guard/reporter.h"
#include "policy/file_judge.h"
#include "policy/git_layout.h"

namespace odh::guard {

/// Decides each change to the file system. A refusal is reported, and thrown as Errno.
class Warden {
 public:
  Warden(const policy::FileJudge& judge, Caller& caller, Reporter& reporter, int lock)
      : judge_(judge), caller_(caller), reporter_(reporter), lock_(lock) {}

  void may_read(const Place& place);
  /// Changing an existing file.
  void may_write(const Place& place);
  /// `link_text` is what a new link points to.
  void may_create(const Place& place, FileType type, std::string_view link_text = {});
  void may_remove(const Place& place);
  void may_link(const Place& from, const Place& to);
  void may_move(const Place& from, const Place& to);

  /// Fails the call unless the policy, git's files aside, lets `path` be written.
  void require_writable(const std::string& path, bool is_folder);
  /// Explains a failure to create something at `path`, if the policy is its cause.
  void explain_failure(const std::string& path);

  policy::GitRole role(const std::string& path, bool is_folder) const {
    return judge_.git_role(path, is_folder);
  }
  [[noreturn]] void refuse_git(const std::string& path, const std::string& setting = {});
  [[noreturn]] void report_full_disk(const std::string& path);

 private:
  [[noreturn]] void refuse(const std::string& path, const policy::Ruling& ruling,
                           const char* kind = "write");
  /// A name that makes or unmakes a repository changes how others are judged, so its call needs
  /// the workspace's lock to itself.
  void take_turn_for(const Place& place) const;
  /// A new `.git` must not bring hooks that are there already into use.
  void require_no_hooks(std::string_view checkout, FileType dot_git);
  void require_unpinned(const std::string& path);
  /// `text` gives the link's.
  void require_harmless_link(const std::string& path, const auto& text);
  void require_vetted(int folder, const std::string& path);
  void may_arrive(const Place& from, const Place& to);
  void may_move_contents(int folder, const std::string& from, const std::string& to,
                         bool enters_git);
  bool inside_git_dir(const std::string& path) const;

  const policy::FileJudge& judge_;
  Caller& caller_;
  Reporter& reporter_;
  int lock_;
};

}  // namespace odh::guard
