#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "kubernetes/pod/contract.h"
#include "kubernetes/pod/pod.h"

// A folder is made under another name and then renamed, so that none is ever seen half done.
namespace odh::kubernetes {
namespace {

struct Path {
  Path(const char* head, const char* middle, const char* tail = "") {
    errno = ENAMETOOLONG;
    if (std::snprintf(text, sizeof text, "%s%s%s", head, middle, tail) >= PATH_MAX)
      fail("cannot use", head);
  }
  char text[PATH_MAX];
};

void remove_tree(const char* folder) {
  const auto remove = [](const char* path, const struct stat*, int, FTW*) {
    return std::remove(path);
  };
  if (::nftw(folder, remove, 16, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
    fail("cannot remove", folder);
}

void make_afresh(const char* folder) {
  remove_tree(folder);
  if (::mkdir(folder, 0755) < 0) fail("cannot make", folder);
}

void write_file(const char* path, mode_t mode, int from, unsigned long long size, bool syncs) {
  static char buffer[1 << 16];
  const int file = ::open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file < 0) fail("cannot write", path);
  while (size > 0) {
    errno = 0;
    const ssize_t count = ::read(from, buffer, std::min<unsigned long long>(size, sizeof buffer));
    if (count <= 0) fail("only a part came of", path);
    errno = ENOSPC;
    if (::write(file, buffer, count) != count) fail("cannot write", path);
    size -= count;
  }
  if ((syncs && ::fsync(file) < 0) || ::close(file) < 0) fail("cannot write", path);
}

// nftw passes no context.
const char* copy_to = nullptr;
std::size_t copy_skips = 0;

int copy_entry(const char* path, const struct stat* about, int kind, FTW* /*place*/) {
  const Path copy(copy_to, path + copy_skips);
  char target[PATH_MAX] = "";
  if (kind == FTW_D) {
    if (::mkdir(copy.text, 0700) < 0 && errno != EEXIST) fail("cannot make", copy.text);
  } else if (kind == FTW_SL) {
    if (::readlink(path, target, sizeof target - 1) < 0 || ::symlink(target, copy.text) < 0)
      fail("cannot copy", path);
  } else if (kind == FTW_F && S_ISREG(about->st_mode)) {
    const int from = ::open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0) fail("cannot read", path);
    write_file(copy.text, 0600, from, about->st_size, false);
    ::close(from);
  } else {
    return 0;
  }
  // A pod's sole user owns it all.
  const bool given = ::lchown(copy.text, about->st_uid, about->st_gid) == 0;
  if (kind != FTW_SL) ::chmod(copy.text, (about->st_mode & 07777) | (given ? 0 : S_IWUSR));
  const timespec times[] = {about->st_atim, about->st_mtim};
  ::utimensat(AT_FDCWD, copy.text, times, AT_SYMLINK_NOFOLLOW);
  return 0;
}

void make_volume(const char* folder, const char* from) {
  if (::access(folder, F_OK) == 0) return;
  const Path part(folder, "~");
  make_afresh(part.text);
  char real[PATH_MAX];
  if (::realpath(Path(from, *from != '\0' ? "/" : "").text, real) != nullptr && real[1] != '\0' &&
      !std::string_view(real).starts_with(kClaimFolder)) {
    copy_to = part.text;
    copy_skips = std::strlen(real);
    // Not FTW_MOUNT: in an overlay, files may have other device numbers than folders.
    if (::nftw(real, copy_entry, 16, FTW_PHYS) != 0) fail("cannot copy", from);
  }
  if (::rename(part.text, folder) < 0) fail("cannot make", folder);
}

bool has_id(const char* folder, const char* id) {
  char found[64] = "";
  return ::readlink(Path(folder, ".id").text, found, sizeof found - 1) > 0 &&
         std::strcmp(found, id) == 0;
}

}  // namespace

void prepare(Words triples) {
  ::umask(0);
  for (; !triples.empty(); triples = triples.subspan(3)) {
    if (std::strcmp(triples[0], "volume") == 0) {
      make_volume(triples[1], triples[2]);
    } else {
      while (!has_id(triples[1], triples[2])) ::usleep(20'000);
    }
  }
}

void receive(const char* folder, const char* id, Words files) {
  if (has_id(folder, id)) return;
  ::umask(0);
  const Path mark(folder, ".id"), part(folder, "~");
  ::unlink(mark.text);
  remove_tree(folder);
  make_afresh(part.text);
  std::fputs(kWanted, stdout);
  std::fflush(stdout);
  // They are synced, or after a crash the mark could stand for empty files.
  for (; !files.empty(); files = files.subspan(3)) {
    write_file(Path(part.text, "/", files[0]).text, std::strtoul(files[1], nullptr, 10), 0,
               std::strtoull(files[2], nullptr, 10), true);
  }
  if (::rename(part.text, folder) < 0 || ::symlink(id, mark.text) < 0) fail("cannot make", folder);
}

}  // namespace odh::kubernetes
