#include "features/tree.h"

#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "features/reference.h"

namespace odh::features {
namespace {

[[noreturn]] void refuse(std::string_view path, const std::string& why) {
  throw Error("its entry \"" + printable(path) + "\" " + why + ".");
}

Strings names_in(std::string_view path) {
  Strings names;
  for (const std::string_view name : split(path, '/')) {
    if (name != ".") names.emplace_back(name);
  }
  return names;
}

/// ".." may only come first. After a name it would climb from wherever that name leads.
bool stays_inside(std::string_view target, std::size_t depth) {
  const Strings names = names_in(target);
  const auto first_name = std::ranges::find_if(names, [](auto& name) { return name != ".."; });
  return !target.empty() && !target.starts_with('/') &&
         static_cast<std::size_t>(first_name - names.begin()) <= depth &&
         std::find(first_name, names.end(), "..") == names.end();
}

}  // namespace

void Tree::add(std::string_view path, Kind kind, std::string content) {
  constexpr std::size_t kLongestPath = 1024;
  const Strings names = names_in(path);
  if (path.starts_with('/') || contains(names, "..")) refuse(path, "lies outside the feature");
  if (path.size() > kLongestPath)
    refuse(path.substr(0, 80), "has a path of more than 1024 bytes. Shorten it");
  if (names.empty() && kind == Kind::folder) return;
  if (names.empty()) refuse(path, "has no name");
  if (kind == Kind::link && !stays_inside(content, names.size() - 1)) {
    refuse(path, "is a link that may lead outside the feature. Replace it with a copy");
  }
  std::string above;
  for (std::size_t at = 0; at + 1 < names.size(); ++at) {
    add_one(above += names[at], {Kind::folder}, true);
    above += '/';
  }
  add_one(above + names.back(), {kind, std::move(content)}, false);
}

void Tree::add_copy(std::string_view path, std::string_view original) {
  const auto found = entries_.find(join(names_in(original), "/"));
  if (found == entries_.end() || found->second.kind != Kind::file) {
    refuse(path, "is a hard link to something that is not a file of the feature");
  }
  add(path, Kind::file, found->second.content);
}

void Tree::add_one(const std::string& path, Entry entry, bool is_implied) {
  const auto earlier = entries_.find(path);
  if (earlier != entries_.end() && earlier->second.kind != entry.kind) {
    refuse(path, "appears twice, as different kinds of thing");
  }
  // An archive can repeat an entry without end.
  count_ += earlier == entries_.end() || !is_implied;
  if (entry.content.size() > bytes_left() || count_ > kMostEntries) {
    throw Error("it is over the limit of " + std::to_string(kMostBytes >> 20) + " MiB in " +
                std::to_string(kMostEntries) + " files. Have its install.sh download the rest.");
  }
  bytes_ += entry.content.size();
  entries_.insert_or_assign(path, std::move(entry));
}

std::string Tree::digest() const {
  std::string listing;
  for (const auto& [path, entry] : entries_) {
    listing += path + '\0' + static_cast<char>(entry.kind) + hash_of(entry.content);
  }
  return digest_of(listing);
}

void Tree::write(const std::string& folder) const {
  for (const auto& [name, entry] : entries_) {
    const std::string path = join_path(folder, name);
    if (entry.kind == Kind::folder) {
      make_folders(path);
    } else if (entry.kind == Kind::file) {
      replace_file(path, entry.content, 0644);
    } else {
      check(::symlink(entry.content.c_str(), path.c_str()), "cannot write " + printable(path));
    }
  }
}

}  // namespace odh::features
