#include "resolve/layout.h"

#include <algorithm>

#include "base/path.h"
#include "resolve/mount_point.h"

namespace odh::resolve {
namespace {

using plugin_host::PathRule;
using policy::Effect;
using Access = PathRule::Access;

class Builder {
 public:
  Builder(const policy::FileJudge& judge, RuleList& list) : judge_(judge), list_(list) {}

  Layout build() {
    const std::string* previous = nullptr;
    for (const policy::PathEntry& entry : judge_.rules().paths) {
      if (previous == nullptr || *previous != entry.path) add(entry.path);
      previous = &entry.path;
    }
    for (const auto& [path, text] : list_.links) add_link(path, text);
    Layout layout;
    for (auto& rule : rules_) layout.paths.push_back(std::move(rule.second));
    for (auto& cover : covers_) layout.covers.push_back(std::move(cover.second));
    return layout;
  }

 private:
  template <class Map>
  static const typename Map::mapped_type* nearest_above(const Map& map, std::string_view path) {
    while (!is_root(path)) {
      path = parent_of(path);
      if (const auto found = map.find(path); found != map.end()) return &found->second;
    }
    return nullptr;
  }

  Access access_to(const std::string& path, FileType type) const {
    const policy::Verdict verdict = judge_.judge(path, type == FileType::folder);
    if (!verdict.read.allowed) return Access::hidden;
    return verdict.write.allowed ? Access::write : Access::read;
  }

  bool grants_below(const std::string& path, Access access) const {
    return judge_.rule_below(path, Effect::allow_write) ||
           (access == Access::hidden && judge_.rule_below(path, Effect::allow_read));
  }

  void add(const std::string& path) {
    if (is_within(path, "/proc") || std::ranges::count(kOwnDevices, path) != 0) return;
    const FileType type = list_.type_of(path);
    if (type == FileType::link) return;
    const Access access = access_to(path, type);
    const PathRule* parent = nearest_above(rules_, path);
    const Access around = parent != nullptr ? parent->access : Access::hidden;
    const auto kind = type == FileType::folder ? PathRule::Kind::folder : PathRule::Kind::file;
    const bool exists = type != FileType::missing;
    const std::string& workspace = judge_.rules().workspace;

    if (const auto source = list_.sources.find(path); source != list_.sources.end()) {
      // In a home folder that is itself visible, a missing cache has nowhere to be mounted.
      if (access != Access::hidden && (exists || around == Access::hidden)) {
        rules_[path] = {path, access, PathRule::Kind::folder, source->second};
      }
    } else if (path == workspace) {
      rules_[path] = {path, access, kind};
    } else if (parent != nullptr && !parent->source.empty()) {
      // Nothing of the host's is here unless it is granted.
      if (exists && access != Access::hidden && is_granted(path))
        rules_[path] = {path, access, kind};
    } else if (parent != nullptr && parent->path == workspace && around == Access::write) {
      if (access != Access::write) cover(path, access);
    } else if (access != around) {
      if (exists) rules_[path] = {path, access, kind};
      if (access < around && !grants_below(path, access)) {
        covers_[path] = {path, access == Access::hidden, true};
      }
    }
  }

  bool is_granted(const std::string& path) const {
    const auto entries =
        std::ranges::equal_range(judge_.rules().paths, path, {}, &policy::PathEntry::path);
    return entries.front().effect <= Effect::allow_write;
  }

  void cover(const std::string& path, Access access) {
    const protocol::Cover* above = nearest_above(covers_, path);
    if (above != nullptr && (above->hidden || access != Access::hidden)) return;
    if (!grants_below(path, access)) {
      covers_[path] = {path, access == Access::hidden};
      return;
    }
    // A cover would take the granted path with it, so its siblings get one each.
    for (const FolderEntry& entry : list_folder(path)) {
      const std::string child = join_path(path, entry.name);
      const Access inner = access_to(child, entry.type);
      if (inner != Access::write && !list_.sources.contains(child)) cover(child, inner);
    }
  }

  void add_link(const std::string& path, const std::string& text) {
    const PathRule* parent = nearest_above(rules_, path);
    if (parent == nullptr || parent->access == Access::hidden) {
      rules_.try_emplace(path, PathRule{path, Access::read, PathRule::Kind::link, text});
    } else if (!parent->source.empty()) {
      // The host's link does not exist in a private cache, so its target is shown there.
      const ResolvedPath target = list_.resolve(path);
      if (target.type == FileType::missing ||
          access_to(target.real, target.type) == Access::hidden) {
        return;
      }
      const bool is_file = target.type != FileType::folder;
      if (is_file || !judge_.rule_below(target.real, Effect::deny_read)) {
        rules_.try_emplace(
            path, PathRule{path, Access::read,
                           is_file ? PathRule::Kind::file : PathRule::Kind::folder, target.real});
      }
    }
  }

  const policy::FileJudge& judge_;
  RuleList& list_;
  std::map<std::string, PathRule, std::less<>> rules_;
  std::map<std::string, protocol::Cover, std::less<>> covers_;
};

}  // namespace

Layout lay_out(const policy::FileJudge& judge, RuleList& list) {
  return Builder(judge, list).build();
}

void make_private_folders(const std::vector<PathRule>& paths,
                          const std::map<std::string, std::string>& sources) {
  for (const PathRule& cache : paths) {
    if (!sources.contains(cache.path)) continue;
    make_folders(cache.source);
    const PathRule* outer = nullptr;
    for (const PathRule& rule : paths) {
      if (&rule == &cache || !is_within(rule.path, cache.path)) continue;
      if (outer != nullptr && is_within(rule.path, outer->path)) continue;
      outer = &rule;
      make_mount_point(cache.source, relative_to(rule.path, cache.path),
                       rule.kind == PathRule::Kind::folder);
    }
  }
}

}  // namespace odh::resolve
