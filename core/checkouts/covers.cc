#include "checkouts/covers.h"

#include <algorithm>
#include <map>

#include "base/path.h"

namespace odh::checkouts {
namespace {

std::string target_of(const runtimes::Mount& mount) {
  return absolute_path(mount.target, "/");
}

}  // namespace

bool is_read_only(const runtimes::Mount& mount) {
  bool read_only = false;
  for (const std::string& option : mount.options) {
    const std::string text = to_lower(option), key = text.substr(0, text.find('='));
    const bool is_on = contains({"", "=true", "=t", "=1"}, text.substr(key.size()));
    if (contains({"readonly", "ro", "rw"}, key)) read_only = is_on != (key == "rw");
  }
  return read_only;
}

std::vector<View> views_of(const std::string& path, const Mounts& binds) {
  std::vector<View> views;
  for (const runtimes::Mount& bind : binds) {
    if (bind.type != "bind" || !is_within(path, bind.source)) continue;
    const std::string top = target_of(bind);
    const std::string target = absolute_path(relative_to(path, bind.source), top);
    const bool is_hidden = std::ranges::any_of(binds, [&](const runtimes::Mount& other) {
      const std::string place = target_of(other);
      return place != top && is_within(place, top) && is_within(target, place);
    });
    if (!is_hidden) views.push_back({target, &bind, is_read_only(bind)});
  }
  std::ranges::stable_sort(views, {}, &View::read_only);
  return views;
}

Mounts mounts_for(std::vector<Cover> covers, const Mounts& binds) {
  std::ranges::stable_sort(covers, {}, &Cover::path);
  // Whether a cover hides the folder of `path` in `bind`.
  const auto is_hidden = [&](const std::string& path, const runtimes::Mount& bind) {
    bool hidden = false;
    for (const Cover& outer : covers) {
      if (outer.path != path && is_within(path, outer.path) && is_within(outer.path, bind.source))
        hidden = outer.source != outer.path;
    }
    return hidden;
  };
  std::map<std::string, runtimes::Mount> by_target;
  for (const Cover& cover : covers) {
    for (const View& view : views_of(cover.path, binds)) {
      const bool shows = cover.source == cover.path;
      if (is_hidden(cover.path, *view.bind) != shows) continue;
      const Strings options = cover.read_only || view.read_only ? Strings{"readonly"} : Strings{};
      by_target.try_emplace(view.target, "bind", cover.source, view.target, options);
      if (view.read_only || shows) continue;
      std::string source = cover.path, target = view.target;
      while (source != view.bind->source && (source = parent_of(source)) != view.bind->source) {
        target = parent_of(target);
        if (is_hidden(source, *view.bind)) break;
        by_target.try_emplace(target, "bind", source, target, view.bind->options);
      }
    }
  }
  Mounts mounts;
  for (auto& entry : by_target) mounts.push_back(std::move(entry.second));
  return mounts;
}

}  // namespace odh::checkouts
