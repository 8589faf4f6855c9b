#include "agents/own_shell.h"

#include <filesystem>

#include "base/files.h"
#include "base/path.h"
#include "protocol/rendezvous.h"

namespace odh::agents {

OwnShell::OwnShell(const std::string& socket) : path_(protocol::agent_shell()) {
  if (kSystem == System::windows) return;  // Making a link takes a privilege there.
  folder_ = socket + std::string(protocol::kOwnShellSuffix);
  const std::string link = join_path(folder_, name_of(path_));
  make_folders(folder_);
  if (file_type(link) == FileType::missing) std::filesystem::create_symlink(path_, link);
  path_ = link;
}

OwnShell::~OwnShell() {
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

}  // namespace odh::agents
