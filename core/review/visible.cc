#include "review/visible.h"

#include <Poco/Unicode.h>

#include <algorithm>
#include <cstdio>

#include "base/text.h"

namespace odh::review {
namespace {

bool has_shape(char32_t point) {
  // Letters, marks and symbols by their category, which still show nothing.
  constexpr std::pair<char32_t, char32_t> kBlank[] = {
      {0x034f, 0x034f}, {0x115f, 0x1160},   {0x17b4, 0x17b5},  {0x180b, 0x180f},
      {0x2800, 0x2800}, {0x3164, 0x3164},   {0xfe00, 0xfe0f},  {0xffa0, 0xffa0},
      {0xfffc, 0xfffc}, {0x1d159, 0x1d159}, {0xe0100, 0xe01ef}};
  if (point < 0x80) return point >= ' ' && point <= '~';
  Poco::Unicode::CharacterProperties properties{};
  Poco::Unicode::properties(static_cast<int>(point), properties);
  return properties.category != Poco::Unicode::UCP_OTHER &&
         properties.category != Poco::Unicode::UCP_SEPARATOR &&
         std::ranges::none_of(
             kBlank, [&](auto range) { return point >= range.first && point <= range.second; });
}

}  // namespace

std::string visible(std::string_view text, bool keep_tabs) {
  std::string out;
  std::size_t at = 0;
  for (const char32_t point : code_points(text)) {
    const bool is_byte = point >= 0xdc00 && point <= 0xdcff;
    const std::size_t size = is_byte ? 1 : 1 + (point > 0x7f) + (point > 0x7ff) + (point > 0xffff);
    if (has_shape(point) || (keep_tabs && point == '\t')) {
      out += text.substr(at, size);
    } else {
      char name[16];
      std::snprintf(name, sizeof name, is_byte ? "<0x%02X>" : "<U+%04X>",
                    static_cast<unsigned>(is_byte ? point & 0xff : point));
      out += name;
    }
    at += size;
  }
  return out;
}

}  // namespace odh::review
