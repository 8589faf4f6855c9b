#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "compose/host_path.h"

namespace odh::compose {

/// A private folder, with all that Compose gets to read. Host paths are replaced by tokens in it,
/// so that each can be told from the model, whichever way the files are merged.
class Stage {
 public:
  explicit Stage(const std::string& parent);
  Stage(const Stage&) = delete;
  ~Stage();

  /// An absolute path that stands for a located one. `written` is how the file had it.
  std::string token(const Text& path, const std::string& written = {});
  /// A token at which there is a file, or an empty folder.
  std::string file(const Text& path, const std::string& content);
  std::string folder(const Text& path);

  /// Gives a model from Compose its real paths, and returns them. Throws UsageError if it has a
  /// host path that is no token.
  std::vector<HostPath> restore(Json& model) const;
  /// A message with paths as they are shown.
  std::string explain(std::string message) const;

 private:
  struct Entry {
    Text path;
    std::string written;
  };
  std::string token_at(std::size_t index) const;
  void require_tokens(const Json& model) const;
  void restore(Json& value, const Json& parent, Strings& where, std::vector<HostPath>& out) const;

  std::string root_;
  std::vector<Entry> entries_;
};

/// Whether these are the `driver_opts` of a volume that binds its device.
bool is_bind_volume(const Json& options);

/// Whether a build context names something other than a folder of the host.
bool is_remote_context(std::string_view context);

}  // namespace odh::compose
