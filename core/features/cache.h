#pragma once

#include <optional>
#include <string>

#include "base/locations.h"
#include "features/tree.h"

namespace odh::features {

/// Features' files by their digest, and the digest that each reference last had. A folder never
/// changes once it is there, and any number of processes may use the cache at once.
class Cache {
 public:
  explicit Cache(std::string root) : root_(std::move(root)) {}
  static Cache of(const Locations& locations) { return Cache(locations.cache_dir + "/features"); }

  /// A new private folder, which goes away with its contents.
  class Stage {
   public:
    explicit Stage(const Cache& cache);
    Stage(const Stage&) = delete;
    ~Stage();
    const std::string& path() const { return path_; }

   private:
    std::string path_;
  };

  struct Entry {
    std::string digest, folder;
    bool is_old = false;  ///< Its name was last confirmed more than a day ago.
  };
  std::optional<Entry> find(const std::string& name) const;
  void remember(const std::string& name, const std::string& digest) const;
  /// Takes the stage's files, unless it has them. Returns their folder.
  std::string keep(const Stage& stage, const std::string& digest) const;

  /// The same for a local feature. Such copies are dropped after a week without use.
  Entry keep_local(const Tree& tree) const;

 private:
  std::string folder_for(const char* shelf, const std::string& digest) const;

  std::string root_;
};

}  // namespace odh::features
