#include "access/cookies.h"

#include <algorithm>

#include "base/text.h"

namespace odh::access {
namespace {

bool is_own(std::string_view cookie) {
  // "=odh_x=1" has no name, and is sent as "odh_x=1".
  const auto start = std::ranges::find_if(
      cookie, [](unsigned char letter) { return letter > ' ' && letter != '='; });
  const std::string lower = to_lower({start, cookie.end()});
  std::string_view name = lower;
  for (const std::string_view prefix : {"__host-", "__secure-"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return name.starts_with("odh_");
}

}  // namespace

std::string without_own_cookies(std::string_view cookies) {
  Strings kept;
  for (const std::string_view cookie : split(cookies, ';')) {
    if (!is_own(cookie)) kept.emplace_back(cookie);
  }
  return std::string(trim(join(kept, ";")));
}

bool sets_own_cookie(std::string_view set_cookie) {
  // Some browsers take a comma to start another cookie.
  const auto pieces = split(set_cookie, ',');
  return is_own(set_cookie) || std::ranges::any_of(pieces, [](std::string_view piece) {
           return is_own(piece) && piece.find('=') < piece.find(';');
         });
}

}  // namespace odh::access
