#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace odh {

/// The value of `text` if all of it is a decimal integer that fits.
inline std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace odh
