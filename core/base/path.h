#pragma once

#include <string>
#include <string_view>

#include "base/system.h"
#include "base/text.h"

// Paths as text. Nothing here touches the file system.
//
// A normalised path has "/" between names on every system, and starts with a root: "/", or on
// Windows "C:/" or "//server/share/". Text from outside goes through anchored or absolute_path.
namespace odh {

std::string join_path(std::string_view folder, std::string_view name);

/// The root that a path with forward slashes starts with; "" for a relative one.
std::string_view root_of(std::string_view path, System system = kSystem);

/// Whether a normalised path has no parent. A walk upwards ends here.
bool is_root(std::string_view path, System system = kSystem);

/// Whether the path means the same in every current folder. On Windows "/a" and "C:a" do not.
bool is_absolute(std::string_view path, System system = kSystem);

/// "/a" for "/a/b", "/" for "/a" and "/", "" for "a".
std::string_view parent_of(std::string_view path, System system = kSystem);
std::string_view name_of(std::string_view path);

/// Whether `path` is `folder` or lies below it. Both must be normalised. Case counts, so compare
/// real paths, which are spelled as the disk has them.
bool is_within(std::string_view path, std::string_view folder);

/// `path`, which must be within `folder`, without that prefix; "" for the folder itself.
std::string_view relative_to(std::string_view path, std::string_view folder);

/// For Windows: forward slashes, a capital drive letter, and no \\?\ before a drive or a share.
std::string with_slashes(std::string_view path, System system = kSystem);

/// Makes `path` absolute against `base`, and keeps "..", whose meaning depends on links.
std::string anchored(std::string_view path, std::string_view base, System system = kSystem);

/// Makes `path` absolute against `base`, and removes ".", ".." and repeated slashes.
std::string absolute_path(std::string_view path, std::string_view base, System system = kSystem);

/// The entries of a variable such as PATH, with forward slashes.
Strings path_list(std::string_view value, System system = kSystem);

}  // namespace odh
