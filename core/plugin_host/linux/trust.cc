#include "plugin_host/trust.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>

#include "base/files.h"
#include "base/path.h"
#include "plugin_host/problem.h"

namespace odh::plugin_host {
namespace {

/// Whether `gid` is this user's primary group, named after them and with no other member.
bool is_private_group(gid_t gid) {
  std::vector<char> user_text(16384), group_text(16384);
  passwd user, *found_user = nullptr;
  group entry, *found_group = nullptr;
  ::getpwuid_r(::geteuid(), &user, user_text.data(), user_text.size(), &found_user);
  ::getgrgid_r(gid, &entry, group_text.data(), group_text.size(), &found_group);
  if (!found_user || !found_group || user.pw_gid != gid) return false;
  const std::string_view name = user.pw_name;
  for (char** member = entry.gr_mem; *member != nullptr; ++member) {
    if (name != *member) return false;
  }
  return name == entry.gr_name;
}

bool others_can_write(const std::string& path, const struct stat& info) {
  if ((info.st_mode & S_IWOTH) != 0) return true;
  if ((info.st_mode & S_IWGRP) == 0) return false;
  // With an access list, the group's bits stand for everyone that the list names.
  return ::getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0 ||
         !is_private_group(info.st_gid);
}

[[noreturn]] void cannot_open(const std::string& path) {
  throw Problem(SystemError("cannot open " + path, errno).what(), "Repair or remove it.");
}

struct stat status_of(const std::string& path) {
  struct stat info;
  if (::lstat(path.c_str(), &info) < 0) cannot_open(path);
  return info;
}

void check_owner(const std::string& path, const struct stat& info, const Install& install) {
  // In a user namespace, root's files show under another id: that of "/".
  if (info.st_uid == 0 || info.st_uid == ::geteuid() || info.st_uid == status_of("/").st_uid ||
      info.st_uid == status_of(install.prefix).st_uid) {
    return;
  }
  throw Problem(path + " belongs to another user (id " + std::to_string(info.st_uid) + ")",
                "Keep plugins in files and folders that you or root own.");
}

void check_mode(const std::string& path, const struct stat& info) {
  if (!others_can_write(path, info)) return;
  throw Problem(path + " is writable by others", "Run: chmod go-w " + shell_quote(path));
}

/// Whoever can change a folder that holds the install can already replace odh, so those are exempt.
void check_folders_above(const std::string& path, bool is_plugin, const Install& install) {
  for (std::string folder(parent_of(path)); folder != "/"; folder = parent_of(folder)) {
    const bool holds_plugin = is_plugin && folder == parent_of(path);
    if (!holds_plugin && is_within(install.prefix, folder)) return;
    const struct stat info = status_of(folder);
    check_owner(folder, info, install);
    if (holds_plugin || (info.st_mode & S_ISVTX) == 0) check_mode(folder, info);
  }
}

}  // namespace

Fd open_trusted(const std::string& path, const Install& install) {
  const ResolvedPath resolved = resolve_path(path);
  for (const std::string& link : resolved.links) {
    check_owner(link, status_of(link), install);
    check_folders_above(link, false, install);
  }
  check_folders_above(resolved.real, true, install);

  Fd file(::open(resolved.real.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat info;
  if (!file || ::fstat(file.get(), &info) < 0) cannot_open(resolved.real);
  if (!S_ISREG(info.st_mode)) throw Problem("it is not a regular file", "Remove it.");
  check_owner(resolved.real, info, install);
  check_mode(resolved.real, info);
  return file;
}

}  // namespace odh::plugin_host
