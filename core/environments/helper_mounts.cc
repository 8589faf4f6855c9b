#include "environments/helper_mounts.h"

#include <filesystem>

#include "base/file_lock.h"
#include "base/files.h"
#include "inside/messages.h"

namespace odh::environments {

runtimes::Mount provide_helper(const Context& context) {
  namespace fs = std::filesystem;
  const std::string folder = context.folder() + "/bin", copy = folder + "/odh-inside";
  const std::string original = Install::current().libexec_dir() + "/odh-inside";
  // A copy that another start is sending to a node must not be replaced by an equal one.
  make_folders(folder);
  const LockFile turn(context.folder() + "/helper.lock");
  turn.lock(0);
  if (!fs::exists(copy) || fs::last_write_time(copy) != fs::last_write_time(original)) {
    constexpr auto kForAll = static_cast<fs::perms>(0755);
    replace_file(copy, read_file(original, 64 << 20).value(), 0755);
    for (const std::string& path : {folder, copy}) fs::permissions(path, kForAll);
    fs::last_write_time(copy, fs::last_write_time(original));
  }
  return {"bind", resolve_path(folder).real, inside::kHelperFolder, {"readonly"}};
}

runtimes::Mount copy_mount(const Context& context, const std::string& name,
                           const std::string& target) try {
  namespace fs = std::filesystem;
  const std::string original = provide_helper(context).source + "/" + name;
  const std::string folder = context.folder() + "/to-nodes/" + name, link = folder + "/" + name;
  make_folders(folder);
  const LockFile turn(folder + ".lock");
  turn.lock(0);
  if (stamp_of(link).inode != stamp_of(original).inode) {
    fs::permissions(folder, static_cast<fs::perms>(0755));
    fs::remove(folder + ".new");
    fs::create_hard_link(original, folder + ".new");
    fs::rename(folder + ".new", link);
  }
  return {"copy", resolve_path(folder).real, target, {"readonly"}};
} catch (const std::filesystem::filesystem_error& error) {
  throw SystemError("cannot link " + name + " in " + context.folder(), error.code().value());
}

}  // namespace odh::environments
