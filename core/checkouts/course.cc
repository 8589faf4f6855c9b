#include "checkouts/course.h"

namespace odh::checkouts {

Course course_of(const Tips& tips, const IsAncestor& is_ancestor) {
  const auto& [host, inside, base, users] = tips;
  if (host == inside) return Course::stay;
  if (inside == base) return Course::in;
  if (host == base) {
    if (users.empty()) return Course::home;
    if (inside.empty()) return Course::stay;
    return users == inside || is_ancestor(users, inside) ? Course::home : Course::rewrites;
  }
  if (inside.empty()) return Course::in;
  if (host.empty()) return Course::diverged;
  if (is_ancestor(inside, host)) return Course::in;
  if (!is_ancestor(host, inside)) return Course::diverged;
  // The user may have taken back commits on which the environment has built.
  const bool restores = !base.empty() && !is_ancestor(base, host) && is_ancestor(base, inside);
  return restores ? Course::diverged : Course::home;
}

}  // namespace odh::checkouts
