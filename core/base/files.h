#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.h"
#include "base/text.h"

namespace odh {

enum class FileType : std::uint8_t { missing, file, folder, link, other };

/// What is at `path`, without following a link in the last place.
FileType file_type(const std::string& path);

/// A regular file's content, or nothing if it does not exist. Throws, without blocking, for a
/// folder, a FIFO, a device, a link loop or more than `limit` bytes.
std::optional<std::string> read_file(const std::string& path, std::size_t limit);

/// Writes a temporary file and renames it over `path`.
void replace_file(const std::string& path, std::string_view content, mode_t mode = 0600);

/// Creates `path` and its missing parents, owner-only.
void make_folders(const std::string& path);

/// The target of a link, or nothing if `path` is not one. `folder` anchors a relative path.
std::optional<std::string> read_link(const std::string& path);
std::optional<std::string> read_link(int folder, const std::string& path);

struct FolderEntry {
  std::string name;
  FileType type;
};
/// The entries of an open folder, less "." and "..".
std::vector<FolderEntry> list_folder(int folder);
/// The same by path; empty if it cannot be opened.
std::vector<FolderEntry> list_folder(const std::string& path);

struct ResolvedPath {
  std::string real;  ///< Free of links. What does not exist is kept as written.
  FileType type = FileType::missing;
  Strings links;  ///< The real path of every link on the way.
};
/// Follows every link in an absolute path, dangling ones too. A loop resolves to a missing file.
ResolvedPath resolve_path(const std::string& path);
/// The same with a stand-in for file_type, such as one that remembers its answers.
ResolvedPath resolve_path(const std::string& path,
                          const std::function<FileType(const std::string&)>& type_of);

/// Changes whenever the file at `path` is edited, replaced, created or removed. Follows links.
struct FileStamp {
  std::uint64_t device = 0, inode = 0, size = 0;
  std::int64_t changed_ns = 0;
  bool operator==(const FileStamp&) const = default;

  /// False while the file is so new that another edit could get the same coarse timestamp.
  /// A cache must not trust a stamp that was unsettled when it read the file.
  bool settled() const;
};
FileStamp stamp_of(const std::string& path);

}  // namespace odh
