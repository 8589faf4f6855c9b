#pragma once

#include <set>
#include <string>
#include <vector>

#include "compose/host_path.h"
#include "review/effects.h"

namespace odh::review {

using compose::HostPath;
using compose::Text;

/// Collects what the parts of a plan do.
class Findings {
 public:
  explicit Findings(const plans::Plan& examined);

  const plans::Plan& plan;
  std::string origin;  ///< Of what is added from now on; "" for the config.
  /// While set, what is added is the user's own wish, and so no change. Its paths still count.
  bool is_personal = false;
  std::vector<HostPath> paths;
  std::set<std::size_t> personal_paths;  ///< Indexes of `paths`.
  /// What the host will run.
  struct Command {
    Strings argv;
    std::string written;  ///< It names the variables whose values `argv` may hold.
    bool is_provider = false;
  };
  std::vector<Command> commands;
  /// The main container's mounts that the engine gets as they are written: those of `runArgs`, and
  /// volumes that show a folder.
  Mounts written_mounts;
  bool restarts = false;  ///< Whether the engine may start the main container by itself.
  // As in Examination.
  MountsByService mounts;
  Strings followed, provider_files;
  Inputs inputs;

  /// Throws UsageError once there are more than anyone could review.
  void add(const std::string& key, const std::string& value);
  /// A file's name and, on the following lines, its text. If that is not to be shown, or not fit
  /// to be, its digest stands in for it.
  void add_file(const std::string& key, const std::string& name, const std::string& content,
                bool show);
  /// A capability however it is spelled.
  void add_capability(const std::string& name, bool holds_host_value);
  /// A variable that only `setting` reads. Without one, the container can see it.
  void add_variable(const std::string& name, const std::string& setting = {});

  /// A text of devcontainer.json, shown as it is written.
  Text expand(const std::string& written) const;
  /// The same, but shown as it is used if only its own defaults fill it in.
  Text settle(const std::string& written) const;
  /// As it would be if the host had no variables.
  std::string without_host(const std::string& written) const;
  bool holds_host_value(const std::string& written) const;
  /// Looks where a path leads, and records it. A relative one starts at the checkout's folder.
  /// Returns where the kernel would end up.
  ResolvedPath look(HostPath::Use use, const Text& path, const std::string& setting,
                    bool writable = false, const std::string& target = {});

  /// The content of a file that is part of the approval; nothing if there is none.
  std::optional<std::string> read(const ResolvedPath& file, const std::string& shown);

  bool is_in_checkout(const std::string& path) const;
  /// Whether a container of this project can change what is at a real path.
  bool is_editable(const std::string& path) const;
  /// An absolute path as it is called in every checkout, and without the value of any variable
  /// that `written` names.
  std::string shown(const std::string& path, const std::string& written) const;
  std::string without_values(std::string text, const std::string& written) const;

  Examination result() const;

 private:
  devcontainer::Variables without_host_;
  std::set<approvals::Change> changes_;
  Origins origins_;
  static constexpr std::size_t kMostRead = 256 << 20;
  devcontainer::Budget read_{
      kMostRead,
      "the files that host commands and flags use have more than 256 MiB together, which is too "
      "much to review. Move that work into the container."};
};

/// For what rules must be able to forbid by its value, which could then not be shown.
[[noreturn]] void refuse_host_value(const std::string& what);

/// Whether a change's value is a file's, as add_file makes it.
bool is_file_key(std::string_view key);
inline constexpr std::string_view kDigestMark = " (sha256:";

/// JSON on one line, with its keys in order. Text is itself.
std::string canonical(const Json& value);

}  // namespace odh::review
