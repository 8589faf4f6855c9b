#include "features/collation.h"

#include "base/text.h"

namespace odh::features {

std::string collation_key(std::string_view text) {
  constexpr std::string_view kPunctuation = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
  std::string key = to_lower(text), cases;
  for (std::size_t at = 0; at < key.size(); ++at) {
    cases += key[at] == text[at] ? 'a' : 'b';
    const std::size_t rank = kPunctuation.find(key[at]);
    if (rank != kPunctuation.npos) key[at] = static_cast<char>(rank + 1);
  }
  return key + '\0' + cases;
}

}  // namespace odh::features
