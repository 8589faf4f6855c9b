#include "nodes/ssh.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "base/channel.h"
#include "base/exec.h"
#include "base/memory_file.h"
#include "base/spawn.h"

namespace odh::nodes {
namespace {

constexpr int kTimeoutMs = 45'000;
constexpr std::size_t kMostOutput = 1 << 20;
constexpr std::string_view kMark = "odh:";

/// These come first, so they override the user's config.
constexpr const char* kMasterOptions[] = {"ControlMaster=yes",
                                          "ControlPersist=600",
                                          "ConnectTimeout=8",
                                          "ConnectionAttempts=1",
                                          "ServerAliveInterval=3",
                                          "ServerAliveCountMax=2",
                                          "ForwardAgent=no",
                                          "ForwardX11=no",
                                          "ClearAllForwardings=yes",
                                          "Tunnel=no",
                                          "PermitLocalCommand=no",
                                          "RemoteCommand=none",
                                          "RequestTTY=no",
                                          "StreamLocalBindMask=0177",
                                          "StreamLocalBindUnlink=yes",
                                          "LogLevel=ERROR"};

/// With the master gone, ssh would make a connection of its own. The ProxyCommand prevents that.
Strings through_master(const Strings& options, const std::string& command = "") {
  Strings words{"-F", "/dev/null", "-oProxyCommand=false", "-T"};
  words.insert(words.end(), options.begin(), options.end());
  words.emplace_back("node");
  if (!command.empty()) words.push_back(command);
  return words;
}

/// It cannot grow, so a node that never stops talking does not fill this machine's memory.
Fd output_file() {
  constexpr const char* kFailure = "cannot create a file in memory";
  Fd file(check(::memfd_create("odh", MFD_CLOEXEC | MFD_ALLOW_SEALING), kFailure));
  check(::ftruncate(file.get(), kMostOutput), kFailure);
  check(::fcntl(file.get(), F_ADD_SEALS, F_SEAL_GROW), kFailure);
  return file;
}

std::string last_words(const std::string& text) {
  Strings lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) lines.push_back(printable(trim(line.substr(0, 300))));
  }
  if (lines.size() > 3) lines.erase(lines.begin(), lines.end() - 3);
  return join(lines, " ");
}

}  // namespace

std::string Ssh::call(const Call& call) const {
  const auto program = find_program("ssh", env_.get("PATH"));
  if (!program) throw Error("ssh is not on the PATH. Install the OpenSSH client.");
  // In the folder, no socket's path is too long or has a character that ssh would expand.
  Strings argv{"/bin/sh", "-c", R"(cd "$0" && "$@" 3>&-; exit)", folder_, *program, "-S./control"};
  argv.insert(argv.end(), call.arguments.begin(), call.arguments.end());
  Environment env = env_;
  // The ssh of a ProxyJump does not inherit BatchMode.
  if (!call.has_terminal) env.set("SSH_ASKPASS_REQUIRE", "never");
  // What stays in the background could hold a pipe open.
  const Fd out = output_file(), err = output_file();
  const Process child = spawn(
      {argv, env.entries(), {call.input, out.get(), err.get(), call.held}, !call.has_terminal});
  const auto end = [&] { ::kill(call.has_terminal ? child : -child, SIGKILL); };
  bool in_time = false;
  {
    const std::stop_callback on_stop(stop_, end);
    in_time = wait_readable(watch_exit(child).get(), call.timeout_ms);
  }
  if (!in_time) end();
  const int status = wait_for(child);
  if (status == 0) return read_from_start(out, kMostOutput);
  if (stop_.stop_requested()) throw Error("cancelled");
  if (!in_time) throw Error("it gave no answer in time");
  const std::string said = last_words(read_from_start(err, kMostOutput));
  throw Error(said.empty() ? "ssh exited with " + std::to_string(status) : said);
}

void Ssh::connect(const std::string& destination, bool may_prompt, int turn) const {
  ::unlink((folder_ + "/control").c_str());
  Strings arguments{"-N", "-f"};
  for (const std::string option : kMasterOptions) arguments.push_back("-o" + option);
  if (!may_prompt) arguments.emplace_back("-oBatchMode=yes");
  arguments.insert(arguments.end(), {"--", destination});
  call({arguments, may_prompt ? -1 : kTimeoutMs, -1, turn, may_prompt});
}

Fd Ssh::master() const {
  return connect_unix(folder_ + "/control");
}

void Ssh::disconnect() const {
  if (master()) call({through_master({"-Oexit"}), kTimeoutMs});
}

void Ssh::forward(const std::string& name, const std::string& remote_path) const {
  std::string escaped;
  for (const char c : remote_path)
    escaped += c == ':' || c == '\\' ? std::string{'\\', c} : std::string{c};
  call({through_master({"-Oforward", "-L./" + name + ":" + escaped}), kTimeoutMs});
}

Report Ssh::run(const std::string& script) const {
  // The braces keep a script that was cut short from running, and its programs from reading it.
  const Fd input =
      memory_file("say() { printf '\\n" + std::string(kMark) + "%s=%s\\n' \"$1\" \"$2\"; }\n{\n" +
                  script + "\nsay done yes\n} </dev/null\n");
  const std::string out = call({through_master({}, "sh -es"), kTimeoutMs, input.get()});
  Report report;
  for (std::string_view line : split(out, '\n')) {
    const std::size_t equals = line.find('=');
    if (!line.starts_with(kMark) || equals == std::string_view::npos) continue;
    report.emplace(line.substr(kMark.size(), equals - kMark.size()), line.substr(equals + 1));
  }
  if (report.erase("done") == 0)
    throw Error("its account does not run commands, and says: " + last_words(out));
  return report;
}

void Ssh::upload(int file, const std::string& path) const {
  // Every login shell reads single quotes alike.
  call({through_master({}, "sh -c 'cat >\"$HOME\"/" + path + "'"), -1, file});
}

}  // namespace odh::nodes
