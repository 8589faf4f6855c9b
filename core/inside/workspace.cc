#include "inside/workspace.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/path.h"
#include "base/random.h"
#include "base/wire.h"
#include "checkouts/parcel.h"

// The folder is a mount point, and cannot be renamed into place. So a parcel is unpacked in it,
// renamed when it is whole, and then moved up.
namespace odh::inside {
namespace {

constexpr std::string_view kArriving = ".odh-arriving-", kArrived = ".odh-arrived";

std::string read_exactly(int in, std::size_t size) {
  std::string bytes = read_up_to(in, size);
  if (bytes.size() < size) throw Error("the workspace did not arrive whole. Try again");
  return bytes;
}

void unpack(int in, const std::string& folder) {
  using Kind = checkouts::ParcelItem::Kind;
  for (;;) {
    const auto size = wire::decode<std::uint32_t>(read_exactly(in, sizeof(std::uint32_t)));
    const auto item = wire::decode<checkouts::ParcelItem>(read_exactly(in, size));
    if (item.kind == Kind::end) return;
    const std::string path = join_path(folder, item.path);
    const std::string failure = "cannot write " + printable(item.path);
    if (item.kind == Kind::folder) {
      check(::mkdir(path.c_str(), 0755), failure);
    } else if (item.kind == Kind::link) {
      check(::symlink(item.target.c_str(), path.c_str()), failure);
    } else {
      const Fd file(check(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                 item.kind == Kind::program ? 0755 : 0644),
                          failure));
      for (std::uint64_t left = item.size; left > 0;) {
        const std::size_t part = std::min<std::uint64_t>(left, 1 << 16);
        write_all(file.get(), read_exactly(in, part));
        left -= part;
      }
    }
  }
}

bool is_mount_point(const std::string& path) {
  struct statx info;
  return ::statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, 0, &info) == 0 &&
         (info.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

/// Moves what `from` holds into `to`, or with `for_real` off only checks that it can. What another
/// mount covers is left behind.
void merge(const std::string& from, const std::string& to, bool for_real) {
  std::vector<FolderEntry> entries = list_folder(from);
  std::ranges::partition(entries, [](const FolderEntry& entry) { return entry.name != ".git"; });
  for (const auto& [name, type] : entries) {
    const std::string source = join_path(from, name), target = join_path(to, name);
    const FileType there = file_type(target);
    if (there == FileType::missing) {
      check(for_real ? ::rename(source.c_str(), target.c_str()) : ::access(to.c_str(), W_OK),
            "cannot write " + printable(target));
    } else if (is_mount_point(target)) {
      continue;
    } else if (there == FileType::folder && type == FileType::folder) {
      merge(source, target, for_real);
    } else {
      throw Error("the workspace has no repository, and " + printable(target) +
                  " is in the way. Save what you need, then run odh rm --force");
    }
  }
}

/// Another helper may have outlived its link.
Fd lock(const std::string& folder) {
  Fd held(check(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                "cannot open " + printable(folder)));
  check(::flock(held.get(), LOCK_EX), "cannot lock " + printable(folder));
  return held;
}

bool is_filled(const std::string& folder) {
  return file_type(folder + "/.git") != FileType::missing;
}

}  // namespace

bool settle_workspace(const std::string& folder) {
  const Fd held = lock(folder);
  const std::string arrived = join_path(folder, kArrived);
  if (!is_filled(folder)) merge(arrived, folder, true);
  for (const FolderEntry& entry : list_folder(folder)) {
    if (entry.name.starts_with(kArriving) || entry.name == kArrived)
      std::filesystem::remove_all(join_path(folder, entry.name));
  }
  return is_filled(folder);
}

void fill_workspace(const std::string& folder, int in) {
  const std::string arriving = join_path(folder, kArriving) + to_hex(random_bytes(8));
  check(::mkdir(arriving.c_str(), 0700), "cannot write in " + printable(folder));
  try {
    unpack(in, arriving);
    const Fd held = lock(folder);
    if (is_filled(folder)) throw Error("the workspace was filled meanwhile. Try again");
    merge(arriving, folder, false);
    check(::rename(arriving.c_str(), join_path(folder, kArrived).c_str()), "cannot fill " + folder);
  } catch (const Error&) {
    std::filesystem::remove_all(arriving);
    throw;
  }
  settle_workspace(folder);
}

}  // namespace odh::inside
