#pragma once

#include <list>
#include <string>

#include "guard/lookup.h"
#include "guard/warden.h"

namespace odh::guard {

/// Lets a program write one of git's guarded files in place, as cp and editors do. It gets a draft
/// in memory, which is vetted and installed once it is closed.
class Drafts {
 public:
  Drafts(Lookup& lookup, Warden& warden, int lock)
      : lookup_(lookup), warden_(warden), lock_(lock) {}

  /// The descriptor for the program. A missing file comes into being empty.
  Fd open(const Place& place, int flags);

  /// Call before judging anything else, so that a program finds its own write done.
  void install_closed();
  bool empty() const { return drafts_.empty(); }

 private:
  struct Draft {
    std::string path;
    Fd content;
  };

  Lookup& lookup_;
  Warden& warden_;
  int lock_;
  std::list<Draft> drafts_;
};

}  // namespace odh::guard
