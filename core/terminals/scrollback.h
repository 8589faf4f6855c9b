#pragma once

#include <map>
#include <string>
#include <string_view>

namespace odh::terminals {

/// The end of a terminal's output, for a page that comes late.
class Scrollback {
 public:
  static constexpr std::size_t kMostBytes = 250 << 10;

  void add(std::string_view bytes);
  /// Starts by setting the modes that the dropped output had set, such as the alternate screen.
  std::string replay() const;
  bool is_whole() const { return whole_; }

 private:
  void note_modes(std::string_view dropped);

  std::string kept_;
  std::map<int, bool> modes_;
  bool whole_ = true;
};

}  // namespace odh::terminals
