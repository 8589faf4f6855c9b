#include "plugin_host/permissions.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/text.h"
#include "plugin_host/posix/access_list.h"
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
  if ((info.st_mode & S_IWOTH) != 0 || list_lets_others_write(path, info)) return true;
  return (info.st_mode & S_IWGRP) != 0 && !is_administrators(info.st_gid) &&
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
  const bool by_list = (info.st_mode & (S_IWGRP | S_IWOTH)) == 0;  // Only on macOS.
  throw Problem(path + " is writable by others",
                (by_list ? "Run: chmod -N " : "Run: chmod go-w ") + shell_quote(path));
}

}  // namespace

void check_permissions(const std::string& path, Role role, const Install& install) {
  const struct stat info = status_of(path);
  check_owner(path, info, install);
  if (role == Role::link || (role == Role::outer_folder && (info.st_mode & S_ISVTX) != 0)) return;
  check_mode(path, info);
}

Fd open_checked(const std::string& path, const Install& install) {
  Fd file(::open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat info;
  if (!file || ::fstat(file.get(), &info) < 0) cannot_open(path);
  if (!S_ISREG(info.st_mode)) throw Problem("it is not a regular file", "Remove it.");
  check_owner(path, info, install);
  check_mode(path, info);
  return file;
}

}  // namespace odh::plugin_host
