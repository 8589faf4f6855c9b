#pragma once

#include <string>

namespace odh {

/// Throws SystemError, "`verb` `path`: the reason", with the remedy for a file or folder that could
/// not be made or written. `code` is an errno value.
[[noreturn]] void throw_write_error(const std::string& verb, const std::string& path, int code);

/// What replace_file adds to a name, before some random letters, until the content is whole.
inline constexpr const char* kPartMark = ".odh-part-";

}  // namespace odh
