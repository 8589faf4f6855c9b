#include "plugin_host/permissions.h"

#include <algorithm>
#include <cerrno>

#include "base/files.h"
#include "base/windows/access_list.h"
#include "base/windows/handles.h"
#include "base/windows/native_path.h"
#include "plugin_host/problem.h"

namespace odh::plugin_host {
namespace {

constexpr ACCESS_MASK kReplace = DELETE | FILE_DELETE_CHILD | WRITE_DAC | WRITE_OWNER | GENERIC_ALL;
constexpr ACCESS_MASK kChange = kReplace | FILE_WRITE_DATA | FILE_APPEND_DATA | GENERIC_WRITE;

Handle open_itself(const std::string& path, DWORD access) {
  Handle file = native::open(path, access, FILE_FLAG_OPEN_REPARSE_POINT);
  if (file) return file;
  throw Problem(SystemError("cannot open " + path, errno).what(), "Repair or remove it.");
}

bool owns_install(const std::string& who, const Install& install) {
  const auto outsiders = outsiders_of(open_itself(install.prefix, READ_CONTROL).get());
  return outsiders && outsiders->owner == who;
}

void check(HANDLE file, std::string path, ACCESS_MASK rights, const Install& install) {
  const std::optional<Outsiders> outsiders = outsiders_of(file);
  if (!outsiders) {
    throw Problem("odh cannot tell who may change " + path, "Keep plugins on an NTFS drive.");
  }
  if (!outsiders->owner.empty() && !owns_install(outsiders->owner, install)) {
    throw Problem(path + " belongs to another user (" + outsiders->owner + ")",
                  "Keep plugins in files and folders that you or the administrators own.");
  }
  for (const Outsiders::Grant& grant : outsiders->grants) {
    if (grant.only_inherited || (grant.rights & rights) == 0) continue;
    if (owns_install(grant.holder, install)) continue;
    const std::string reason = path + " is writable by others";
    std::ranges::replace(path, '/', '\\');
    throw Problem(reason, "Run icacls \"" + path + "\" with /inheritance:d, and then with " +
                              "/grant:r *" + grant.holder + ":(OI)(CI)RX");
  }
}

}  // namespace

void check_permissions(const std::string& path, Role role, const Install& install) {
  check(open_itself(path, READ_CONTROL).get(), path,
        role == Role::outer_folder ? kReplace : kChange, install);
}

Fd open_checked(const std::string& path, const Install& install) {
  Handle file = open_itself(path, GENERIC_READ);
  if (file_type(path) != FileType::file) throw Problem("it is not a regular file", "Remove it.");
  check(file.get(), path, kChange, install);
  return adopt_handle(file.release());
}

}  // namespace odh::plugin_host
