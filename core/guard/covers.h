#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/fd.h"
#include "protocol/guard_spec.h"

namespace odh::guard {

/// Mounts that hide existing paths or make them read-only. A mount goes when the host replaces the
/// file under it, so they are watched and renewed.
class Covers {
 public:
  /// Places each cover whose path exists. Throws Error if one cannot be placed.
  /// Without `can_mount` it does nothing at all.
  Covers(std::vector<protocol::Cover> covers, bool can_mount);

  void hide(const Strings& paths);

  /// Starts watching. A watch takes milliseconds to end, so short runs do without.
  void watch();
  /// Readable when renew() has work; -1 if renew() must be called from time to time instead.
  int fd() const { return complete_ ? events_.get() : -1; }
  void renew();

 private:
  void place(const protocol::Cover& cover);
  std::string blank_for(const protocol::Cover& cover, bool is_folder) const;
  void make_blanks();
  void renew_below(const std::string& path);

  bool can_mount_;
  std::map<std::string, protocol::Cover> covers_;
  std::map<std::string, std::string> mimics_;  ///< By the path that each stands in for.
  bool has_blanks_ = false;
  Fd events_;
  bool complete_ = true;  ///< False once a folder could not be watched.
  std::map<int, std::string> watched_;
};

}  // namespace odh::guard
