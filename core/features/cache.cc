#include "features/cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "base/clock.h"
#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "base/random.h"
#include "features/reference.h"

namespace odh::features {
namespace {

bool is_older_than(const std::string& path, int days) {
  constexpr std::int64_t kDayMs = 24 * 60 * 60 * 1000;
  struct stat info;
  return ::stat(path.c_str(), &info) == 0 && unix_time_ms() - info.st_mtime * 1000 > days * kDayMs;
}

void move_folder(const std::string& from, const std::string& to) {
  make_folders(std::string(parent_of(to)));
  if (::rename(from.c_str(), to.c_str()) < 0 && errno != ENOTEMPTY && errno != EEXIST) {
    throw_errno("cannot write " + to);
  }
}

}  // namespace

Cache::Stage::Stage(const Cache& cache) : path_(cache.root_ + "/work/" + to_hex(random_bytes(12))) {
  make_folders(path_);
  path_ = resolve_path(path_).real;
}

Cache::Stage::~Stage() {
  std::error_code left_for_later;
  std::filesystem::remove_all(path_, left_for_later);
}

std::string Cache::folder_for(const char* shelf, const std::string& digest) const {
  return root_ + "/" + shelf + "/" + digest.substr(digest.find(':') + 1);
}

std::optional<Cache::Entry> Cache::find(const std::string& name) const {
  const std::string record = root_ + "/names/" + hash_of(name);
  const std::string digest = read_file(record, 1024).value_or("");
  const std::string folder = folder_for("fetched", digest);
  if (!is_digest(digest) || file_type(folder) != FileType::folder) return std::nullopt;
  return Entry{digest, folder, is_older_than(record, 1)};
}

void Cache::remember(const std::string& name, const std::string& digest) const {
  make_folders(root_ + "/names");
  replace_file(root_ + "/names/" + hash_of(name), digest);
}

std::string Cache::keep(const Stage& stage, const std::string& digest) const {
  std::string folder = folder_for("fetched", digest);
  move_folder(stage.path(), folder);
  return folder;
}

Cache::Entry Cache::keep_local(const Tree& tree) const {
  Entry entry{tree.digest()};
  entry.folder = folder_for("local", entry.digest);
  if (::utimensat(AT_FDCWD, entry.folder.c_str(), nullptr, 0) == 0) return entry;

  const Stage stage(*this), bin(*this);
  tree.write(stage.path());
  move_folder(stage.path(), entry.folder);
  for (const std::string& shelf : {root_ + "/local/", root_ + "/work/"}) {
    for (const FolderEntry& old : list_folder(shelf)) {
      // In one step, so that nobody finds half of a folder.
      const std::string path = shelf + old.name;
      if (is_older_than(path, 7)) ::rename(path.c_str(), join_path(bin.path(), old.name).c_str());
    }
  }
  return entry;
}

}  // namespace odh::features
