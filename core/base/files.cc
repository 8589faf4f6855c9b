#include "base/files.h"

#include <algorithm>

#include "base/clock.h"
#include "base/path.h"
#include "base/spelling.h"

namespace odh {
namespace {

/// Follows one path, name by name, as the system would.
class Resolution {
 public:
  explicit Resolution(const Disk& disk) : disk_(disk), system_(disk.system) {}

  ResolvedPath follow(const std::string& path) {
    constexpr std::size_t kMaxLinks = 40;
    push(path);
    while (!pending_.empty()) {
      const std::string name = std::move(pending_.back());
      pending_.pop_back();
      if (name == ".") continue;
      std::string next = name == ".." ? std::string(parent_of(out_.real, system_)) : child(name);
      if (out_.type != FileType::missing || name == "..") look_at(next);
      if (out_.type != FileType::link) {
        out_.real = std::move(next);
        continue;
      }
      const auto target = disk_.target_of(next);
      if (!target || out_.links.size() == kMaxLinks) return {next, FileType::missing, out_.links};
      out_.links.push_back(std::move(next));
      out_.type = FileType::folder;
      push(*target);
    }
    return std::move(out_);
  }

 private:
  std::string child(const std::string& name) const {
    std::string path = join_path(out_.real, name);
    return system_ == System::macos ? plain_spelling(path, system_) : path;
  }

  void look_at(std::string& path) {
    out_.type = disk_.type_of(path);
    if (system_ != System::gnu_linux && out_.type != FileType::missing) path = disk_.spelled(path);
  }

  /// Puts the names of a path, or of a link's target, before those that are left.
  void push(std::string text) {
    // Windows takes ".." away before it looks at any link.
    if (system_ == System::windows) {
      text = plain_spelling(anchored(text, out_.real, system_), system_);
    }
    const std::string_view root = root_of(text, system_);
    if (!root.empty()) out_.real = root;
    if (system_ == System::windows) look_at(out_.real);
    const auto names = split(std::string_view(text).substr(root.size()), '/');
    pending_.insert(pending_.end(), names.rbegin(), names.rend());
  }

  const Disk& disk_;
  const System system_;
  ResolvedPath out_{"/", FileType::folder, {}};
  Strings pending_;
};

}  // namespace

bool ResolvedPath::passes_through(const std::string& folder) const {
  const auto is_inside = [&](const std::string& place) { return is_within(place, folder); };
  return is_inside(real) || std::ranges::any_of(links, is_inside);
}

ResolvedPath resolve_path(const std::string& path) {
  return resolve_path(path, Disk{});
}

ResolvedPath resolve_path(const std::string& path, const Disk& disk) {
  return Resolution(disk).follow(path);
}

bool FileStamp::settled() const {
  constexpr std::int64_t kCoarsestTickMs = 20;
  return unix_time_ms() - changed_ns / 1'000'000 > kCoarsestTickMs;
}

}  // namespace odh
