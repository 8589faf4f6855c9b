#pragma once

#include <string>

namespace odh::agents {

/// A name for the agent's shell that tells it which server to ask. OpenCode 1 starts some commands
/// with nothing else that is one project's alone.
class OwnShell {
 public:
  explicit OwnShell(const std::string& socket);
  OwnShell(const OwnShell&) = delete;
  ~OwnShell();

  const std::string& path() const { return path_; }

 private:
  std::string folder_, path_;
};

}  // namespace odh::agents
