#include "guard/name_calls.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "guard/file_calls.h"
#include "guard/git_files.h"
#include "guard/turn.h"

namespace odh::guard {
namespace {

// "It exists" and "it is missing" come before any refusal, as they do in the kernel: mkdir -p and
// rm -f rely on that.

Place unused_place(Context& context, const PathArg& path) {
  Place place = place_for_new(context, path, false);
  if (place.exists()) throw Errno{EEXIST};
  return place;
}

Place existing(Place place) {
  if (!place.exists()) throw Errno{ENOENT};
  return place;
}

bool on_one_mount(const Place& a, const Place& b) {
  const auto mount_of = [](const Place& place) {
    struct statx details{};
    ::statx(place.folder.get(), "", AT_EMPTY_PATH, STATX_MNT_ID, &details);
    return details.stx_mnt_id;
  };
  return mount_of(a) == mount_of(b);
}

}  // namespace

Reply make_folder(Context& context, const PathArg& path, mode_t mode) {
  const Turn turn(context.lock.get(), Turn::shared);
  const Place place = unused_place(context, path);
  context.warden.may_create(place, FileType::folder);
  context.caller.adopt_umask();
  return Reply::of(::mkdirat(place.folder.get(), place.name.c_str(), mode));
}

Reply make_node(Context& context, const PathArg& path, mode_t mode, dev_t device) {
  const Turn turn(context.lock.get(), Turn::shared);
  const Place place = unused_place(context, path);
  context.warden.may_create(place, FileType::other);
  context.caller.adopt_umask();
  return Reply::of(::mknodat(place.folder.get(), place.spelt().c_str(), mode, device));
}

Reply make_symlink(Context& context, const std::string& text, const PathArg& path) {
  const Turn turn(context.lock.get(), Turn::alone);
  const Place place = unused_place(context, path);
  context.warden.may_create(place, FileType::link, text);
  return Reply::of(::symlinkat(text.c_str(), place.folder.get(), place.spelt().c_str()));
}

Reply make_hard_link(Context& context, const PathArg& from, const PathArg& to, int flags) {
  if ((flags & ~(AT_SYMLINK_FOLLOW | AT_EMPTY_PATH)) != 0) throw Errno{EINVAL};
  const Turn turn(context.lock.get(), Turn::alone);
  Lookup& lookup = context.lookup;
  Place source =
      existing(from.text.empty() && (flags & AT_EMPTY_PATH) != 0 ? lookup.object(from.from)
               : (flags & AT_SYMLINK_FOLLOW) != 0 || from.text.ends_with('/')
                   ? lookup.target(from.from, from.text)
                   : lookup.name(from.from, from.text));
  // Only a file made with O_TMPFILE has no name to judge.
  if (source.object && source.info.st_nlink != 0) source = lookup.by_name(source);
  const Place place = unused_place(context, to);
  context.warden.may_link(source, place);
  const std::string name = source.object ? path_through(source.object.get()) : source.spelt();
  if (source.trailing_slash) throw Errno{source.type() == FileType::folder ? EPERM : ENOTDIR};
  return Reply::of(::linkat(source.folder.get(), name.c_str(), place.folder.get(),
                            place.spelt().c_str(), source.object ? AT_SYMLINK_FOLLOW : 0));
}

Reply move_name(Context& context, const PathArg& from, const PathArg& to, unsigned flags) {
  if ((flags & ~(RENAME_NOREPLACE | RENAME_EXCHANGE)) != 0) throw Errno{EINVAL};
  const Turn turn(context.lock.get(), Turn::alone);
  const Place source = existing(context.lookup.name(from.from, from.text));
  const Place target = place_for_new(context, to, false);
  if ((flags & RENAME_NOREPLACE) != 0 && target.exists()) throw Errno{EEXIST};
  if (!on_one_mount(source, target)) {
    // mv would answer EXDEV by copying, and find out only afterwards that it cannot finish.
    context.warden.require_writable(source.path, source.type() == FileType::folder);
    throw Errno{EXDEV};
  }
  const bool exchange = (flags & RENAME_EXCHANGE) != 0;
  const policy::GitRole role = context.warden.role(target.path, false);
  if (!exchange && (role == policy::GitRole::config || role == policy::GitRole::script)) {
    context.warden.may_write(source);
    context.warden.may_remove(source);
    context.warden.require_writable(target.path, false);
    const std::string content = content_of(source.folder.get(), source.name);
    if (const auto unsafe = install_vetted(target, content, source.info.st_mode)) {
      context.warden.refuse_git(target.path, *unsafe);
    }
    return Reply::of(::unlinkat(source.folder.get(), source.name.c_str(), 0));
  }
  context.warden.may_move(source, target);
  if (exchange && target.exists()) context.warden.may_move(target, source);
  return Reply::of(::renameat2(source.folder.get(), source.spelt().c_str(), target.folder.get(),
                               target.spelt().c_str(), flags));
}

Reply remove_name(Context& context, const PathArg& path, int flags) {
  const Turn turn(context.lock.get(), Turn::shared);
  const Place place = existing(context.lookup.name(path.from, path.text));
  context.warden.may_remove(place);
  return Reply::of(::unlinkat(place.folder.get(), place.spelt().c_str(), flags));
}

}  // namespace odh::guard
