#pragma once

#include <string>
#include <string_view>

namespace odh::review {

/// Writes each character that has no shape of its own as <U+200B>, and a byte that is not UTF-8 as
/// <0xFF>. Of the spaces, only the usual one stays, and the tab if `keep_tabs`.
std::string visible(std::string_view text, bool keep_tabs = false);

}  // namespace odh::review
