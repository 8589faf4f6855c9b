#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/system.h"

namespace odh::policy {

/// The names of a path, from the workspace down.
using Names = std::span<const std::string_view>;

/// One line in gitignore syntax. On macOS and Windows it also matches in another letter case.
class Pattern {
 public:
  explicit Pattern(std::string_view text, System system = kSystem);

  /// Whether it matches exactly this path. A caller checks the path's parents itself.
  bool matches(Names path, bool is_folder) const;
  bool lifts() const { return lifts_; }

 private:
  struct Segment {
    enum class Kind : std::uint8_t { literal, suffix, glob, any_folders } kind;
    std::string text;
  };
  bool matches(const Segment& segment, std::string_view name) const;

  System system_;
  std::vector<Segment> segments_;
  bool lifts_ = false;
  bool folders_only_ = false;
};

/// The patterns that match in the folder at `way` what `text` matches there from above.
std::vector<std::string> patterns_below(std::string_view text, Names way);

/// The position of the last pattern that matches, or -1.
int last_match(const std::vector<Pattern>& patterns, Names path, bool is_folder);

}  // namespace odh::policy
