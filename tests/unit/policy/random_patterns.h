#pragma once

#include <random>

#include "policy/file_judge.h"

namespace odh::policy {

inline FileJudge hiding(const Strings& patterns) {
  FileRules rules{"/w", {{"rule", ""}}, {{"/w", Effect::allow_write}}};
  for (const std::string& pattern : patterns) rules.patterns.push_back({pattern});
  return FileJudge(rules);
}

inline std::string random_path(std::mt19937& random, const Strings& names) {
  Strings parts(1 + random() % 4);
  for (std::string& part : parts) part = names[random() % names.size()];
  return join(parts, "/");
}

inline const Strings kNames = {"a", "b", "ab", "a.x"};
inline const Strings kSegments = {"a", "b", "*", "**", "*.x", "a*", "?", "[ab]", "[!a]"};

}  // namespace odh::policy
