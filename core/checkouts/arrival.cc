#include "checkouts/arrival.h"

#include <algorithm>

#include "base/error.h"
#include "base/number.h"
#include "base/path.h"

namespace odh::checkouts {
namespace {

constexpr std::int64_t kMostBytes = std::int64_t{8} << 30;
constexpr std::string_view kSubmodule = "160000", kNone = "000000";

struct Change {
  std::string old_mode, mode, id;
};
using Changes = std::map<std::string, Change, std::less<>>;

Changes changes_between(HostGit& git, const std::string& from, const std::string& to) {
  const std::string text =
      git.output({"diff-tree", "-r", "-z", "--ignore-submodules=none", from, to, "--"});
  const auto fields = split(text, '\0');
  Changes changes;
  for (std::size_t n = 0; n + 1 < fields.size(); n += 2) {
    const auto words = split(fields[n].substr(1), ' ');
    changes.emplace(fields[n + 1], Change{std::string(words.at(0)), std::string(words.at(1)),
                                          std::string(words.at(3))});
  }
  return changes;
}

/// A small pack can name one large file many times.
void refuse_too_much(Workbench& bench, const Changes& changes) {
  std::string ids;
  for (const auto& [path, change] : changes) {
    if (change.mode != kNone && change.mode != kSubmodule) ids += change.id + "\n";
  }
  const std::string sizes = bench.in_checkout({"cat-file", "--batch-check=%(objectsize)"}, ids);
  std::int64_t bytes = 0;
  for (const std::string_view size : split(sizes, '\n')) {
    bytes += parse_integer(size).value_or(0);
    if (bytes > kMostBytes) throw Error("its files take more than 8 GiB");
  }
}

/// Makes the bench's index the checkout's, with each file staged that already is as it should be.
void stage_what_has_arrived(Workbench& bench, const Changes& changes) {
  const auto stage = [&](const std::set<std::string_view>& except) {
    std::string entries;
    for (const auto& [path, change] : changes) {
      if (change.mode != kNone && change.mode != kSubmodule && !except.contains(path))
        entries += change.mode + " " + change.id + "\t" + path + '\0';
    }
    bench.in_checkout({"update-index", "-z", "--index-info"}, entries);
    bench.in_checkout({"update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"});
  };
  stage({});
  const std::string others = bench.in_checkout({"diff-files", "-z", "--name-only"});
  const auto paths = split(others, '\0');
  bench.git_dir().remove("index");
  copy_index(bench.loan().host().own(), bench.git_dir());
  stage({paths.begin(), paths.end()});
}

[[noreturn]] void in_the_way(std::string_view path) {
  throw Error("it would replace your " + printable(path) + ". Commit, stash or move that");
}

using Paths = std::set<std::string_view>;

void require_tracked(const Folder& checkout, const std::string& path, FileType type,
                     const Paths& tracked) {
  if (type != FileType::folder && !tracked.contains(path)) in_the_way(path);
  for (const FolderEntry& entry : checkout.list(path)) {
    if (entry.name == ".git") in_the_way(path);
    require_tracked(checkout, join_path(path, entry.name), entry.type, tracked);
  }
}

/// read-tree would replace an ignored file, or a submodule's folder, without a word.
void refuse_to_replace(Workbench& bench, const Changes& changes) {
  const Folder checkout(bench.loan().checkout);
  const std::string listed = bench.in_checkout({"ls-files", "-z"});
  const auto paths = split(listed, '\0');
  const Paths tracked(paths.begin(), paths.end());
  for (const auto& [path, change] : changes) {
    if (change.mode == kNone || change.mode == kSubmodule) continue;
    std::string place = path;
    while (!checkout.has(place)) place = std::string(parent_of(place));
    const FileType type = file_type(join_path(checkout.path(), place));
    // A folder on the way may stay, unless it is a submodule's.
    if (place == path || type != FileType::folder || tracked.contains(place))
      require_tracked(checkout, place, type, tracked);
  }
}

}  // namespace

Fd update_files(Workbench& bench, const std::string& from, const std::string& to) {
  const Changes changes = changes_between(bench.git(), from, to);
  refuse_too_much(bench, changes);
  stage_what_has_arrived(bench, changes);
  refuse_to_replace(bench, changes);
  const std::string edited = bench.in_checkout(
      {"diff-files", "-z", "--name-only", "--ignore-submodules", "--diff-filter=d"});
  for (const std::string_view path : split(edited, '\0')) {
    if (changes.contains(path)) in_the_way(path);
  }
  bench.in_checkout({"read-tree", "-m", "-u", from, to});
  return bench.git_dir().open("index");
}

}  // namespace odh::checkouts
