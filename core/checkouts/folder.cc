#include "checkouts/folder.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "base/error.h"
#include "base/path.h"

namespace odh::checkouts {
namespace {

Fd open_without_links(int folder, const std::string& name, int flags) {
  const open_how how{static_cast<unsigned>(flags | O_CLOEXEC), 0, RESOLVE_NO_SYMLINKS};
  const char* path = name.empty() ? "." : name.c_str();
  return Fd(static_cast<int>(::syscall(SYS_openat2, folder, path, &how, sizeof how)));
}

/// To open a device is to act on it, so the type is checked on a descriptor that opens nothing.
Fd reopen_if_regular(const Fd& found, int flags, const std::string& name) {
  struct stat info;
  if (!found || ::fstat(found.get(), &info) < 0 || !S_ISREG(info.st_mode)) return {};
  const std::string handle = "/proc/self/fd/" + std::to_string(found.get());
  Fd file(::open(handle.c_str(), flags | O_NONBLOCK | O_CLOEXEC));
  if (!file) throw_errno("cannot open " + printable(name));
  return file;
}

}  // namespace

Folder::Folder(std::string path, bool shared)
    : path_(std::move(path)),
      root_(open_without_links(AT_FDCWD, path_, O_PATH | O_DIRECTORY)),
      shared_(shared) {
  if (!root_) throw_errno("cannot open " + printable(path_));
}

Fd Folder::find(const std::string& name, int flags) const {
  Fd found = open_without_links(root_.get(), name, flags);
  if (found || errno == ENOENT || errno == ENOTDIR || errno == ELOOP) return found;
  throw_errno("cannot open " + printable(join_path(path_, name)));
}

bool Folder::has(const std::string& name) const {
  return static_cast<bool>(find(name, O_PATH | O_NOFOLLOW));
}

FileStamp Folder::stamp(const std::string& name) const {
  const Fd found = find(name, O_PATH);
  return found ? stamp_of("/proc/self/fd/" + std::to_string(found.get())) : FileStamp{};
}

std::vector<FolderEntry> Folder::list(const std::string& name) const {
  const Fd folder = find(name, O_RDONLY | O_DIRECTORY);
  return folder ? list_folder(folder.get()) : std::vector<FolderEntry>{};
}

Fd Folder::open(const std::string& name) const {
  return reopen_if_regular(find(name, O_PATH), O_RDONLY, join_path(path_, name));
}

std::string Folder::read(const std::string& name, std::size_t limit) const {
  const Fd file = open(name);
  if (!file) return {};
  const auto size = static_cast<std::size_t>(::lseek(file.get(), 0, SEEK_END));
  if (size > limit) throw Error(printable(join_path(path_, name)) + " is too large for odh");
  std::string content(size, '\0');
  content.resize(
      check(::pread(file.get(), content.data(), size, 0), "cannot read a file of git's"));
  return content;
}

std::optional<std::string> Folder::link_target(const std::string& name) const {
  const Fd parent = find(std::string(parent_of(name)), O_PATH | O_DIRECTORY);
  return parent ? read_link(parent.get(), std::string(name_of(name))) : std::nullopt;
}

Fd Folder::made(const std::string& name) const {
  if (Fd found = find(name, O_PATH | O_DIRECTORY); found) return found;
  const Fd parent = made(std::string(parent_of(name)));
  const std::string last(name_of(name));
  const bool is_new = ::mkdirat(parent.get(), last.c_str(), 0777) == 0;
  Fd folder = is_new || errno == EEXIST
                  ? open_without_links(parent.get(), last, O_RDONLY | O_DIRECTORY)
                  : Fd();
  if (!folder) throw_errno("cannot create the folder " + printable(join_path(path_, name)));
  if (is_new && shared_) ::fchmod(folder.get(), 0777);
  return folder;
}

Fd Folder::create(int parent, const std::string& name) const {
  Fd file(::openat(parent, name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file && shared_) ::fchmod(file.get(), 0666);
  return file;
}

void Folder::make(const std::string& name) const {
  made(name);
}

void Folder::write(const std::string& name, std::string_view content) const {
  Lock(*this, name).commit(content);
}

void Folder::copy_in(const std::string& name, int file) const {
  Lock lock(*this, name);
  lock.fill(file);
  lock.commit();
}

void Folder::append(const std::string& name, std::string_view content) const {
  Fd file = create(made(std::string(parent_of(name))).get(), std::string(name_of(name)));
  if (!file) file = reopen_if_regular(find(name, O_PATH), O_WRONLY | O_APPEND, name);
  if (file) write_all(file.get(), content);
}

void Folder::remove(const std::string& name) const {
  const Fd parent = find(std::string(parent_of(name)), O_PATH | O_DIRECTORY);
  const std::string last(name_of(name));
  if (!parent || ::unlinkat(parent.get(), last.c_str(), 0) == 0 || errno == ENOENT) return;
  if (errno != EISDIR) throw_errno("cannot remove " + printable(join_path(path_, name)));
  ::unlinkat(parent.get(), last.c_str(), AT_REMOVEDIR);
}

Folder::Lock::Lock(const Folder& folder, const std::string& name)
    : parent_(folder.made(std::string(parent_of(name)))), name_(name_of(name)) {
  constexpr int kTries = 20;
  const std::string shown = printable(join_path(folder.path_, name)) + ".lock";
  for (int tries = 0; !(file_ = folder.create(parent_.get(), name_ + ".lock")); ++tries) {
    if (errno != EEXIST) throw_errno("cannot create " + shown);
    if (tries == kTries) throw Error(shown + " exists. If no git is running, remove it");
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

Folder::Lock::~Lock() {
  if (file_) ::unlinkat(parent_.get(), (name_ + ".lock").c_str(), 0);
}

void Folder::Lock::commit(std::string_view content) {
  write_all(file_.get(), content);
  check(::renameat(parent_.get(), (name_ + ".lock").c_str(), parent_.get(), name_.c_str()),
        "cannot replace " + printable(name_));
  file_.reset();
}

void Folder::Lock::fill(int file) {
  struct stat info;
  check(::fstat(file, &info), "stat");
  for (off_t at = 0; at < info.st_size;) {
    if (check(::sendfile(file_.get(), file, &at, info.st_size - at), "cannot copy " + name_) == 0)
      break;
  }
  const timespec times[] = {info.st_atim, info.st_mtim};
  check(::futimens(file_.get(), times), "cannot set the time of " + name_);
}

}  // namespace odh::checkouts
