#pragma once

#include <string>
#include <string_view>
#include <vector>

// Where the values of a JSON text lie. The text must have passed parse_json.
namespace odh::setup {

struct Span {
  std::size_t start = 0;  ///< Of the key in an object; otherwise the same as `value`.
  std::size_t value = 0, end = 0;
  std::size_t comma = std::string::npos;  ///< The one after it.
  std::string key;
  std::vector<Span> children;
};

Span scan_json(std::string_view text);

/// The first position from `at` that is not a byte order mark, a blank or in a comment.
std::size_t skip_filler(std::string_view text, std::size_t at);

}  // namespace odh::setup
