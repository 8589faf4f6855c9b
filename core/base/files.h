#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.h"
#include "base/system.h"
#include "base/text.h"

namespace odh {

enum class FileType : std::uint8_t { missing, file, folder, link, other };

/// What is at `path`, without following a link in the last place. A junction is a link. For
/// `missing`, errno says why.
FileType file_type(const std::string& path);

/// A regular file's content, or nothing if it does not exist. Throws, without blocking, for a
/// folder, a FIFO, a device, a link loop or more than `limit` bytes.
std::optional<std::string> read_file(const std::string& path, std::size_t limit);

/// Writes a temporary file and renames it over `path`. On Windows, a mode that gives others
/// nothing makes it owner-only, and any other lets it inherit.
void replace_file(const std::string& path, std::string_view content, unsigned mode = 0600);

/// Creates `path` and its missing parents, owner-only.
void make_folders(const std::string& path);

/// The target of a link, or nothing if `path` is not one.
std::optional<std::string> read_link(const std::string& path);

struct FolderEntry {
  std::string name;
  FileType type;
};
/// A folder's entries, less "." and ".."; empty if it cannot be opened.
std::vector<FolderEntry> list_folder(const std::string& path);

// The same, in a folder that is held open. Not on Windows.
FileType file_type(int folder, const char* path);
std::optional<std::string> read_link(int folder, const std::string& path);
std::vector<FolderEntry> list_folder(int folder);

// What this user may do. After a no, errno says why.
bool is_executable(const std::string& path);
bool can_enter(const std::string& folder);
bool can_list(const std::string& folder);

/// How many names the file has; 0 if it is missing.
std::uint64_t link_count(const std::string& path);

/// An existing path whose parent is real, with its last name as the disk has it: in its own case,
/// and never in 8.3 form. A drive that stands for another folder gives that folder.
std::string spelled_on_disk(const std::string& path);

/// The real path of the running program.
std::string own_program();

struct ResolvedPath {
  std::string real;  ///< Free of links, and as the disk spells it. The rest is as written.
  FileType type = FileType::missing;
  Strings links;  ///< The real path of every link on the way.

  /// Whether whoever can write `folder` decides where it leads.
  bool passes_through(const std::string& folder) const;
};
/// Follows every link in an absolute path, dangling ones too. A loop resolves to a missing file.
ResolvedPath resolve_path(const std::string& path);

/// What resolve_path asks of the file system. A caller may remember answers, or withhold some.
struct Disk {
  std::function<FileType(const std::string&)> type_of = [](const std::string& path) {
    return file_type(path);
  };
  std::function<std::optional<std::string>(const std::string&)> target_of =
      [](const std::string& path) { return read_link(path); };
  std::function<std::string(const std::string&)> spelled = spelled_on_disk;
  System system = kSystem;
};
ResolvedPath resolve_path(const std::string& path, const Disk& disk);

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
