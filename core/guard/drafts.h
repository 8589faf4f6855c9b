#pragma once

#include <map>
#include <string>

#include "guard/lookup.h"
#include "guard/warden.h"

namespace odh::guard {

/// Lets a program write a rebase's steps or a new config in place, as cp and editors do. It gets a
/// draft, which the sandbox sees at once, and the host only after it has been closed and vetted.
class Drafts {
 public:
  Drafts(Warden& warden, bool can_mount) : warden_(warden), can_mount_(can_mount) {}

  /// The descriptor for the program. A missing file comes into being empty.
  Fd open(const Place& place, int flags);

  /// Call before judging anything else, so that a program finds its own write done.
  void install_closed();
  bool empty() const { return drafts_.empty(); }

 private:
  struct Draft {
    Fd real, content, mount;
  };
  Draft start(const Place& place) const;
  void install(const std::string& path, const Draft& draft);

  Warden& warden_;
  bool can_mount_;
  std::map<std::string, Draft> drafts_;
};

}  // namespace odh::guard
