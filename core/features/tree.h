#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace odh::features {

/// A feature's files, in memory. No path or link in it leads outside, and its size is limited.
class Tree {
 public:
  enum class Kind : std::uint8_t { folder, file, link };
  static constexpr std::size_t kMostBytes = 128 << 20, kMostEntries = 10000;

  /// A link's content is its target. Throws Error for what would break the rules above.
  void add(std::string_view path, Kind kind, std::string content = "");
  /// Adds a file as a copy of an earlier one.
  void add_copy(std::string_view path, std::string_view original);
  std::size_t bytes_left() const { return kMostBytes - bytes_; }
  std::size_t bytes() const { return bytes_; }
  std::size_t count() const { return count_; }

  std::string digest() const;
  /// Into an empty folder.
  void write(const std::string& folder) const;

 private:
  struct Entry {
    Kind kind;
    std::string content;
  };
  void add_one(const std::string& path, Entry entry, bool is_implied);

  std::map<std::string, Entry> entries_;
  std::size_t bytes_ = 0, count_ = 0;
};

}  // namespace odh::features
