#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "base/environment.h"
#include "base/error.h"
#include "base/fd.h"

namespace odh::nodes {

/// What a script reported, with `say KEY VALUE`. It is the node's word, so hostile text.
using Report = std::map<std::string, std::string>;

/// The user's ssh, with a master connection whose sockets are in one folder. Only `connect` reads
/// the user's config or logs in. A failure is an Error with the last that ssh or the node said.
class Ssh {
 public:
  Ssh(std::string folder, Environment env, std::stop_token stop)
      : folder_(std::move(folder)), env_(std::move(env)), stop_(std::move(stop)) {}

  /// Leaves a master in the background. `turn` stays open until that is settled, even if this
  /// process ends. With `may_prompt`, ssh has the terminal.
  void connect(const std::string& destination, bool may_prompt, int turn) const;
  /// A connection to the master, which ends when that does. Empty if there is none.
  Fd master() const;
  void disconnect() const;

  /// Makes a socket of the node appear in the folder.
  void forward(const std::string& name, const std::string& remote_path) const;
  /// Runs a script with `sh -e`, whatever the login shell is and prints.
  Report run(const std::string& script) const;
  /// Writes a file there. `path` starts at the home folder, and has no special character.
  void upload(int file, const std::string& path) const;

 private:
  struct Call {
    Strings arguments;
    int timeout_ms = -1;
    int input = -1, held = -1;
    bool has_terminal = false;
  };
  /// Returns its output.
  std::string call(const Call& call) const;

  std::string folder_;
  Environment env_;
  std::stop_token stop_;
};

}  // namespace odh::nodes
