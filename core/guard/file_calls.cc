#include "guard/file_calls.h"

#include <fcntl.h>
#include <unistd.h>

#include <memory>

#include "base/memory_file.h"
#include "base/path.h"
#include "guard/git_files.h"
#include "guard/turn.h"

namespace odh::guard {
namespace {

bool writes(int flags) {
  return (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC) != 0;
}

/// Whether it is reachable through descriptors alone: a pipe, or a file with no name left.
bool is_nameless(const Place& place) {
  return place.object && (!place.path.starts_with('/') || place.info.st_nlink == 0);
}

/// Whether opening it again, as "> /dev/stdout" does, gives nothing that its holder lacks.
bool already_held(const Place& place, int flags) {
  const int held = place.object_flags & O_ACCMODE;
  if (!place.object || (place.object_flags & O_PATH) != 0) return false;
  return held == O_RDWR || (held == (flags & O_ACCMODE) && (held == O_WRONLY || !writes(flags)));
}

int open_place(const Place& place, int flags, mode_t mode) {
  flags |= O_CLOEXEC | O_NOCTTY;
  if (place.object) return ::open(path_through(place.object.get()).c_str(), flags, mode);
  return ::openat(place.folder.get(), place.name.c_str(), flags | O_NOFOLLOW, mode);
}

Reply open_existing(Place place, int flags, mode_t mode) {
  const bool may_wait = (flags & O_NONBLOCK) == 0;
  if (!S_ISFIFO(place.info.st_mode) || !may_wait) {
    Reply reply = Reply::of_open(open_place(place, flags | O_NONBLOCK, mode), flags);
    if (reply.file && may_wait) ::fcntl(reply.file.get(), F_SETFL, flags);
    if (reply.value != -EWOULDBLOCK || !may_wait) return reply;
  }
  // The open waits for a FIFO's other end, or for a lease. By then the name could be another
  // file's.
  if (!place.object) place.object = open_without_links(place.folder.get(), place.name, O_PATH);
  or_fail(place.object.get());
  return Reply::after_waiting([file = std::make_shared<Place>(std::move(place)), flags] {
    return Reply::of_open(open_place(*file, flags & ~O_NOFOLLOW, 0), flags);
  });
}

Reply create_file(Context& context, const Place& place, int flags, mode_t mode) {
  const policy::GitRole role = context.warden.role(place.path, false);
  if (role == policy::GitRole::commondir && is_worktree_entry(parent_of(place.path)) &&
      context.caller.is_git()) {
    // The guard writes what git is about to.
    context.warden.require_writable(place.path, false);
    const std::string entry(parent_of(place.path));
    if (vet_git_dir(place.folder.get(), entry)) context.warden.refuse_git(place.path);
    install_copy(place.folder.get(), place.name, kCommondir, 0644);
    return Reply::of_open(memory_file("").release(), flags);
  }
  // A shell's redirection sets neither flag. It is refused outright, where its author will notice.
  if (role == policy::GitRole::script ||
      (role == policy::GitRole::config && (flags & (O_EXCL | O_CLOEXEC)) != 0)) {
    return Reply::of_open(context.drafts.open(place, flags).release(), flags);
  }
  context.warden.may_create(place, (flags & O_DIRECTORY) != 0 ? FileType::folder : FileType::file);
  context.caller.adopt_umask();
  // O_EXCL: should the host have made the name meanwhile, nothing has judged that file.
  const int fd = open_place(place, flags | O_EXCL, mode);
  return Reply::of_open(fd, flags);
}

}  // namespace

Place place_for_new(Context& context, const PathArg& path, bool follow) {
  try {
    return follow ? context.lookup.target(path.from, path.text)
                  : context.lookup.name(path.from, path.text);
  } catch (const Errno& error) {
    if (!path.text.empty() && (error.code == ENOENT || error.code == EACCES)) {
      context.warden.explain_failure(context.lookup.guess(path.from, path.text));
    }
    throw;
  }
}

Reply open_file(Context& context, const PathArg& path, int flags, mode_t mode) {
  if ((flags & O_PATH) != 0) return Reply::proceed();
  const bool creates = (flags & O_CREAT) != 0, must_create = creates && (flags & O_EXCL) != 0;
  const bool follow =
      !must_create && (path.text.ends_with('/') ? !creates : (flags & O_NOFOLLOW) == 0);
  const Turn turn(context.lock.get(), Turn::shared);
  Place place = creates  ? place_for_new(context, path, follow)
                : follow ? context.lookup.target(path.from, path.text)
                         : context.lookup.name(path.from, path.text);
  if (creates && place.trailing_slash) throw Errno{EISDIR};
  if (!place.exists()) {
    if (!creates) throw Errno{ENOENT};
    Reply reply = create_file(context, place, flags, mode);
    if (reply.value != -EEXIST || must_create) return reply;
    return open_file(context, path, flags, mode);
  }
  if (must_create) throw Errno{EEXIST};
  if (place.trailing_slash && place.type() != FileType::folder) throw Errno{ENOTDIR};
  if (place.type() == FileType::link) throw Errno{(flags & O_DIRECTORY) != 0 ? ENOTDIR : ELOOP};
  if (is_nameless(place) || already_held(place, flags)) {
    // A hidden file stays hidden after the host has deleted or replaced it.
    constexpr std::string_view kDeleted = " (deleted)";
    if (!already_held(place, flags) && place.path.ends_with(kDeleted) &&
        !place.path.starts_with("/memfd:")) {
      place.path.resize(place.path.size() - kDeleted.size());
      context.warden.may_read(place);
    }
    return open_existing(std::move(place), flags, mode);
  }
  if (place.object) place = context.lookup.by_name(place);

  if (S_ISCHR(place.info.st_mode)) {
    // What a terminal's open does depends on who calls it. Only these two modes ask Landlock for
    // the right to write, which is what makes a path that has changed meanwhile harmless.
    const int access = flags & O_ACCMODE;
    if (access == O_WRONLY || access == O_RDWR) return Reply::proceed();
  } else if ((flags & O_TMPFILE) == O_TMPFILE) {
    context.warden.require_writable(place.path, true);
    context.caller.adopt_umask();
  } else if (writes(flags) && place.type() != FileType::folder) {
    if (context.warden.role(place.path, false) == policy::GitRole::script) {
      return Reply::of_open(context.drafts.open(place, flags).release(), flags);
    }
    context.warden.may_write(place);
  } else {
    context.warden.may_read(place);
  }
  if (!creates) return open_existing(std::move(place), flags, mode);
  // Without O_CREAT, a name that has gone meanwhile is judged anew.
  if (place.type() == FileType::folder) throw Errno{EISDIR};
  Reply reply = open_existing(std::move(place), flags & ~O_CREAT, mode);
  return reply.value == -ENOENT ? open_file(context, path, flags, mode) : std::move(reply);
}

Reply truncate_file(Context& context, const PathArg& path, off_t length) {
  const Place place = context.lookup.target(path.from, path.text);
  if (length < 0 || place.type() == FileType::other) throw Errno{EINVAL};
  Reply opened = open_file(context, path, O_WRONLY | O_NONBLOCK, 0);
  if (opened.proceeds) throw Errno{EINVAL};
  return opened.file ? Reply::of(::ftruncate(opened.file.get(), length)) : std::move(opened);
}

Reply change_mode(Context& context, const PathArg& path, mode_t mode, int flags) {
  const Turn turn(context.lock.get(), Turn::shared);
  Lookup& lookup = context.lookup;
  Place place = path.text.empty() && (flags & AT_EMPTY_PATH) != 0 ? lookup.object(path.from)
                : (flags & AT_SYMLINK_NOFOLLOW) != 0 ? lookup.name(path.from, path.text)
                                                     : lookup.target(path.from, path.text);
  if (!place.exists()) throw Errno{ENOENT};
  if (place.type() == FileType::link) throw Errno{EOPNOTSUPP};
  if (!is_nameless(place)) {
    if (place.object) place = lookup.by_name(place);
    // Some backends leave the host's own device files writable.
    if (S_ISCHR(place.info.st_mode) && !is_within(place.path, "/dev/pts")) throw Errno{EROFS};
    context.warden.require_writable(place.path, place.type() == FileType::folder);
    place.object = open_without_links(place.folder.get(), place.name, O_PATH);
  }
  return Reply::of(::chmod(path_through(or_fail(place.object.get())).c_str(), mode));
}

}  // namespace odh::guard
