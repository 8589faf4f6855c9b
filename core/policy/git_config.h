#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace odh::policy {

inline constexpr std::size_t kMaxGitConfigBytes = 1 << 20;

struct GitSetting {
  std::string section, subsection, name;  ///< `section` and `name` are in lower case.
  std::string value;

  bool is(std::string_view in, std::string_view key) const { return section == in && name == key; }
  std::string key() const;
  bool operator==(const GitSetting&) const = default;
};
using GitSettings = std::vector<GitSetting>;

/// Reads git's config syntax. Nothing if git would reject the text, or might read it otherwise.
/// In the user's own, an empty subsection counts as none.
std::optional<GitSettings> parse_git_config(std::string_view text, bool is_users = false);

}  // namespace odh::policy
