#include "environments/agent_mounts.h"

#include <unistd.h>

#include <filesystem>

#include "base/files.h"
#include "base/path.h"
#include "base/write_error.h"
#include "environments/helper_mounts.h"
#include "inside/away.h"
#include "inside/messages.h"

namespace odh::environments {
namespace {

namespace fs = std::filesystem;

std::string agent_folder(const Site& site) {
  return site.context.folder() + "/conversations/" + site.checkout.id;
}

std::string name_for(const HostBuild& build) {
  return "opencode-" + checkouts::id_of(build.loader);
}

std::string copy_of(const Context& context, const HostBuild& build) {
  return join_path(provide_helper(context).source, name_for(build));
}

/// Times would not do: npm gives all files the same one.
std::string identity_of(const HostBuild& build) {
  const FileStamp stamp = stamp_of(build.path);
  return Json(Json::Array{stamp.inode, stamp.size, stamp.changed_ns}).dump();
}

bool is_current(const std::string& copy, const HostBuild& build) {
  return file_type(copy) == FileType::file && read_file(copy + ".of", 100) == identity_of(build);
}

}  // namespace

runtimes::Mount provide_agent_folder(const Site& site) {
  // The container's user may be anyone. The folder above it keeps the host's others out.
  const std::string folder = agent_folder(site);
  if (file_type(folder) == FileType::missing) {
    make_folders(folder);
    fs::permissions(folder, fs::perms::all);
  }
  return {"bind", resolve_path(folder).real, inside::kAgentFolder};
}

void discard_agent_folder(const Site& site) {
  if (file_type(agent_folder(site)) == FileType::folder)
    fs::rename(agent_folder(site), site.store() + "/conversations");
}

inside::Offer offer_of(const Site& site, const HostBuild& build) {
  if (site.record.is_away())
    return {join_path(inside::kOpenCodeFolder, name_for(build)), build.loader, true};
  return {join_path(inside::kHelperFolder, name_for(build)), build.loader,
          is_current(copy_of(site.context, build), build)};
}

void provide_build(const Context& context, const HostBuild& build) {
  const std::string copy = copy_of(context, build), unfinished = copy + ".new";
  const LockFile turn(context.folder() + "/opencode.lock");
  turn.lock(0);
  if (is_current(copy, build)) return;
  const std::string identity = identity_of(build);
  try {
    fs::remove(unfinished);
    fs::copy_file(build.path, unfinished);
    fs::permissions(unfinished, static_cast<fs::perms>(0755));
    fs::rename(unfinished, copy);
  } catch (const fs::filesystem_error& error) {
    ::unlink(unfinished.c_str());
    throw_write_error("cannot copy " + printable(build.path) + " to", copy, error.code().value());
  }
  replace_file(copy + ".of", identity);
}

}  // namespace odh::environments
