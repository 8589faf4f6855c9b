#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace odh {

using Strings = std::vector<std::string>;

/// The non-empty pieces of `text` between separators. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);
bool contains(const Strings& list, std::string_view item);
std::string join(const Strings& pieces, std::string_view separator);
/// The first `most`, with commas, and how many more there are.
std::string name_some(Strings items, std::size_t most);
std::string_view trim(std::string_view text);
std::string replace_all(const std::string& text, std::string_view from, std::string_view to);
std::string to_lower(std::string_view ascii);
std::string to_hex(std::string_view bytes);

/// Makes hostile text safe for a terminal: control and direction-changing characters and bytes
/// that are not UTF-8 become \xNN.
std::string printable(std::string_view text);

/// Replaces bytes that are not UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view text);

/// The characters of UTF-8 text. A byte that is not part of one becomes U+DC00 plus its value.
std::u32string code_points(std::string_view text);

/// One word for a POSIX shell, quoted only if it needs to be.
std::string shell_quote(std::string_view word);

}  // namespace odh
