#include "resolve/tracking.h"

#include <algorithm>
#include <unordered_map>

#include "base/path.h"
#include "resolve/digest.h"
#include "resolve/git_index.h"

namespace odh::resolve {
namespace {

constexpr std::size_t kLargestIndex = 512 << 20, kLargestFile = 1 << 20, kMostRemembered = 256;

std::vector<Tracked> read_answers(const Repository& repository, const Strings& files) {
  const bool long_ids =
      contains(repository.config.paths("extensions", "objectformat", ""), "sha256");
  std::vector<Tracked> answers(files.size());
  Strings ids(files.size());
  std::unordered_multimap<std::string_view, Tracked*> by_path, by_id;
  std::size_t longest = 0;
  for (std::size_t n = 0; n < files.size(); ++n) {
    answers[n].cover = {files[n], true};
    longest = std::max(longest, files[n].size());
    by_path.emplace(relative_to(files[n], repository.checkout), &answers[n]);
    // An empty file is never "held": the host is about to fill it.
    const std::string content = read_untrusted(files[n], kLargestFile);
    if (content.empty()) continue;
    const std::string blob = "blob " + std::to_string(content.size()) + '\0' + content;
    ids[n] = long_ids ? sha256(blob) : sha1(blob);
    by_id.emplace(ids[n], &answers[n]);
  }
  const std::string index = read_untrusted(repository.git_dir + "/index", kLargestIndex);
  read_git_index(index, long_ids ? 32 : 20, [&](const IndexEntry& entry) {
    for (auto [at, end] = by_id.equal_range(entry.object_id); at != end; ++at) {
      at->second->content_held = true;
    }
    // A hidden folder counts as tracked if anything in it is.
    // The index is hostile, and each name of a long path would cost a hash of all before it.
    for (std::string_view path = entry.path.substr(0, longest);; path = parent_of(path)) {
      if (const auto found = by_path.find(path); found != by_path.end()) {
        protocol::Cover& cover = found->second->cover;
        cover = {cover.path,
                 true,
                 false,
                 true,
                 (entry.mode & 0100) != 0,
                 entry.size,
                 entry.modified_s,
                 entry.modified_ns % 1'000'000'000};
      }
      if (path.find('/', 1) == std::string_view::npos) break;
    }
  });
  return answers;
}

}  // namespace

std::vector<Tracked> Tracking::look_up(const Repository& repository, const Strings& files) {
  std::vector<FileStamp> stamps = {stamp_of(repository.git_dir + "/index")};
  for (const std::string& file : files) stamps.push_back(stamp_of(file));
  {
    const std::lock_guard lock(mutex_);
    const auto known = by_checkout_.find(repository.checkout);
    if (known != by_checkout_.end() && known->second.stamps == stamps &&
        known->second.files == files) {
      return known->second.answers;
    }
  }
  const bool settled = std::ranges::all_of(stamps, &FileStamp::settled);
  std::vector<Tracked> answers = read_answers(repository, files);
  if (settled) {
    const std::lock_guard lock(mutex_);
    if (by_checkout_.size() >= kMostRemembered) by_checkout_.clear();
    by_checkout_[repository.checkout] = {files, std::move(stamps), answers};
  }
  return answers;
}

}  // namespace odh::resolve
