#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/files.h"
#include "compose/scope.h"

namespace odh::compose {

/// A path of the host that a setting names, and where it led when it was looked at.
struct HostPath {
  enum class Use : std::uint8_t {
    read,        ///< odh has read it, and what starts has a copy.
    dockerfile,  ///< The same.
    mount,
    context,
    file,    ///< The engine's client will read or write it.
    script,  ///< A command on the host names it.
  };
  Use use;
  std::string shown;  ///< Free of host variables' values, and the same in every checkout.
  ResolvedPath resolved;
  std::string setting;  ///< Such as "services.db.volumes".
  std::string target;   ///< A mount's, if it has one.
  bool writable = false;

  bool is_copied() const { return use == Use::read || use == Use::dockerfile; }
};

// Each path is followed on the disk and compared with others. These throw UsageError for too much.
void require_few_paths(std::size_t count);
/// `text` is a path, or a setting that holds one.
void require_short_path(std::string_view text);

/// `path` as seen from `base`. Its `real` is absolute, with links as they are. Its `shown` starts
/// with "." if it follows the checkout, and is then relative to the checkout's folder.
Text located(const Text& path, const Text& base, const std::string& home);

/// The folder of a located path.
Text folder_of(const Text& path);

/// An absolute path as one relative to `folder`, starting with ".".
std::string dotted(const std::string& path, const std::string& folder);

/// The content of exactly the file that `path` led to; nothing if there is none. Throws UsageError,
/// without blocking, for anything but a regular file of at most `limit` bytes.
std::optional<std::string> read_resolved(const ResolvedPath& path, const std::string& shown,
                                         std::size_t limit);

/// Without a byte order mark, and with LF for CRLF.
std::string clean_text(const std::string& text);

}  // namespace odh::compose
