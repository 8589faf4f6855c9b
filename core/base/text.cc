#include "base/text.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>

namespace odh {
namespace {

namespace utf = boost::locale::utf;

/// Copies the code points that `keep` accepts, and `replace(byte)` for every other byte.
template <class Keep, class Replace>
std::string filter_utf8(std::string_view text, Keep keep, Replace replace) {
  std::string out;
  for (auto at = text.begin(); at != text.end();) {
    auto next = at;
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    if (point != utf::illegal && point != utf::incomplete && keep(point)) {
      out.append(at, next);
      at = next;
    } else {
      out += replace(*at++);
    }
  }
  return out;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

bool contains(const Strings& list, std::string_view item) {
  return std::ranges::find(list, item) != list.end();
}

std::string join(const Strings& pieces, std::string_view separator) {
  std::string out;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) out += separator;
    out += piece;
  }
  return out;
}

std::string name_some(Strings items, std::size_t most) {
  if (const std::size_t count = items.size(); count > most) {
    items.resize(most);
    items.push_back("and " + std::to_string(count - most) + " more");
  }
  return join(items, ", ");
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string replace_all(const std::string& text, std::string_view from, std::string_view to) {
  return boost::replace_all_copy(text, from, to);
}

std::string to_lower(std::string_view ascii) {
  std::string out(ascii);
  for (char& c : out) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return out;
}

std::string to_hex(std::string_view bytes) {
  std::string out;
  for (const unsigned char byte : bytes) {
    out += "0123456789abcdef"[byte >> 4];
    out += "0123456789abcdef"[byte & 15];
  }
  return out;
}

std::string printable(std::string_view text) {
  const auto visible = [](utf::code_point c) {
    return c >= 0x20 && !(c >= 0x7f && c <= 0x9f) && !(c >= 0x200b && c <= 0x200f) &&
           !(c >= 0x2028 && c <= 0x202e) && !(c >= 0x2060 && c <= 0x2069) && c != 0xfeff;
  };
  return filter_utf8(text, visible, [](char byte) { return "\\x" + to_hex({&byte, 1}); });
}

std::string valid_utf8(std::string_view text) {
  return filter_utf8(text, [](utf::code_point) { return true; }, [](char) { return "\uFFFD"; });
}

std::u32string code_points(std::string_view text) {
  std::u32string points;
  for (auto at = text.begin(); at != text.end();) {
    auto next = at;
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    const bool valid = point != utf::illegal && point != utf::incomplete;
    points += static_cast<char32_t>(valid ? point : 0xdc00 + (*at & 0xff));
    at = valid ? next : at + 1;
  }
  return points;
}

std::string shell_quote(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+%@:,./";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(word);
  }
  std::string out = "'";
  for (const char c : word) out += c == '\'' ? "'\\''" : std::string(1, c);
  return out + "'";
}

}  // namespace odh
