#pragma once

#include <string>
#include <string_view>

// Paths as text. Nothing here touches the file system.
namespace odh {

std::string join_path(std::string_view folder, std::string_view name);

/// "/a" for "/a/b", "/" for "/a" and "/", "" for "a".
std::string_view parent_of(std::string_view path);
std::string_view name_of(std::string_view path);

/// Whether `path` is `folder` or lies below it. Both must be normalised.
bool is_within(std::string_view path, std::string_view folder);

/// `path`, which must be within `folder`, without that prefix; "" for the folder itself.
std::string_view relative_to(std::string_view path, std::string_view folder);

/// Makes `path` absolute against `base`, and removes ".", ".." and repeated slashes.
std::string absolute_path(std::string_view path, std::string_view base);

}  // namespace odh
