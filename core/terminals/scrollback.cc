#include "terminals/scrollback.h"

#include <algorithm>

#include "base/number.h"
#include "base/text.h"

namespace odh::terminals {
namespace {

constexpr char kEscape = '\x1b';
constexpr std::string_view kModeStart = "\x1b[?", kFullReset = "\033c";

/// The private modes that last, with their first values: cursor keys, wrapping, the cursor, the
/// alternate screen, the mouse, focus and bracketed paste.
const std::map<int, bool>& first_modes() {
  static const std::map<int, bool> kModes = {
      {1, false},    {7, true},     {25, true},    {47, false},   {1000, false}, {1002, false},
      {1003, false}, {1004, false}, {1006, false}, {1047, false}, {1049, false}, {2004, false}};
  return kModes;
}

/// A place at or soon after `from` that splits neither a character nor, as far as can be told, a
/// control sequence.
std::size_t clean_cut(std::string_view text, std::size_t from) {
  constexpr std::size_t kNear = 4096;
  const std::string_view near = text.substr(from, kNear);
  if (const std::size_t at = near.find('\n'); at != near.npos) return from + at + 1;
  if (const std::size_t at = near.find(kEscape); at != near.npos) return from + at;
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  return from + (std::ranges::find_if(near, starts_character) - near.begin());
}

}  // namespace

void Scrollback::add(std::string_view bytes) {
  kept_ += bytes;
  if (kept_.size() <= kMostBytes) return;
  // A quarter goes at a time, so that a flood does not move the rest for each piece.
  const std::size_t cut = clean_cut(kept_, kept_.size() - kMostBytes / 4 * 3);
  note_modes(std::string_view(kept_).substr(0, cut));
  kept_.erase(0, cut);
  whole_ = false;
}

void Scrollback::note_modes(std::string_view dropped) {
  for (std::size_t at = 0; (at = dropped.find(kEscape, at)) != dropped.npos; ++at) {
    std::string_view rest = dropped.substr(at);
    if (rest.starts_with(kFullReset)) modes_.clear();
    if (!rest.starts_with(kModeStart)) continue;
    rest.remove_prefix(kModeStart.size());
    const std::size_t end = rest.find_first_not_of("0123456789;");
    if (end == rest.npos || (rest[end] != 'h' && rest[end] != 'l')) continue;
    for (const std::string_view number : split(rest.substr(0, end), ';')) {
      for (const auto& [mode, first] : first_modes()) {
        if (parse_integer(number) == mode) modes_[mode] = rest[end] == 'h';
      }
    }
  }
}

std::string Scrollback::replay() const {
  std::string bytes;
  for (const auto& [mode, on] : modes_) {
    if (on != first_modes().at(mode)) {
      bytes.append(kModeStart).append(std::to_string(mode)).append(on ? "h" : "l");
    }
  }
  return bytes + kept_;
}

}  // namespace odh::terminals
