#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <odh/types.hpp>
#include <thread>

#include "base/clock.h"
#include "base/error.h"
#include "base/exec.h"
#include "base/linux/process_table.h"
#include "base/memory_file.h"
#include "base/path.h"
#include "base/spawn.h"
#include "plugin_host/runtime_services.h"
#include "plugin_host/tether.h"

namespace odh::plugin_host {
namespace {

constexpr int kWindUpMs = 2000, kGraceMs = 5000;

/// One of the program's outputs.
struct Output {
  Output(int given, const odh_sink* sink) : fd(given), sink(sink) {
    if (given >= 0 || sink == nullptr) return;
    pipe = make_pipe();
    fd = pipe.write.get();
  }

  /// Takes only what is there, since something that the program left behind may hold the pipe.
  void pass_on() {
    int waiting = 0;
    if (pipe.read && ::ioctl(pipe.read.get(), FIONREAD, &waiting) == 0 && waiting > 0) {
      sdk::write(sink, read_up_to(pipe.read.get(), waiting));
    }
  }

  int fd;
  const odh_sink* sink;
  Pipe pipe;
};

/// `files` must stay open until the program has started.
SpawnOptions options_for(const odh_process_request& request, int out, int err,
                         std::vector<Fd>& files) {
  const Strings argv = sdk::copy(request.argv);
  if (argv.empty() || !is_absolute(argv.front())) {
    throw Error(ODH_PROCESS_ID " needs a program's absolute path");
  }
  check(::access(argv.front().c_str(), X_OK), "cannot start " + argv.front());
  files.push_back(memory_file(sdk::view(request.input)));
  SpawnOptions options{
      .argv = {"/bin/sh", "-c", R"(cd -P "${1:-/}" && shift && unset OLDPWD && exec "$@")", "odh",
               std::string(sdk::view(request.folder))},
      .env = sdk::copy(request.env),
      .fds = {request.in >= 0 ? request.in : files.front().get(), out, err},
      .new_session = true};
  options.argv.insert(options.argv.end(), argv.begin(), argv.end());
  for (const std::string& content : sdk::copy(request.files)) {
    options.fds.push_back(files.emplace_back(memory_file(content)).get());
  }
  for (const Strings* words : {&options.argv, &options.env}) {
    for (const std::string& word : *words) {
      if (word.find('\0') != std::string::npos) throw Error("a program cannot be given a NUL byte");
    }
  }
  return options;
}

/// Kills the descendants that no signal to the group would reach, such as a build's step. Returns
/// whether there were any.
bool kill_strays(pid_t leader) {
  const auto table = process_table();
  std::vector<pid_t> tree = {leader};
  bool any = false;
  for (std::size_t i = 0; i < tree.size() && i <= table.size(); ++i) {
    const auto [first, last] = table.equal_range(tree[i]);
    for (auto it = first; it != last; ++it) tree.push_back(it->second);
    if (::getsid(tree[i]) != leader) any |= ::kill(tree[i], SIGKILL) == 0;
  }
  return any;
}

int run_to_end(const odh_process_request& request) {
  Output out(request.out, request.out_sink), err(request.err, request.err_sink);
  std::vector<Fd> files;
  const Tether tether(options_for(request, out.fd, err.fd, files));
  files.clear();
  const pid_t child = tether.child();
  const Fd exited = watch_exit(child);
  // Until `cancel` is readable, or for `ms` if that is not negative.
  const auto ends = [&](int cancel, int ms) {
    pollfd watched[] = {{exited.get(), POLLIN},
                        {cancel, POLLIN},
                        {out.pipe.read.get(), POLLIN},
                        {err.pipe.read.get(), POLLIN}};
    const std::int64_t deadline = steady_ms() + ms;
    while (exited && watched[0].revents == 0 && watched[1].revents == 0 &&
           (ms < 0 || steady_ms() < deadline)) {
      ::poll(watched, std::size(watched), ms < 0 ? -1 : 50);
      out.pass_on();
      err.pass_on();
    }
    return watched[0].revents != 0;
  };
  if (ends(request.cancel ? request.cancel->fd : -1, -1)) return wait_for(child);
  // A builder whose step fails cleans up, whereas a signal ends it at once.
  if (!kill_strays(child) || !ends(-1, kWindUpMs)) {
    kill_strays(child);
    ::kill(-child, SIGINT);
    ends(-1, kGraceMs);
  }
  ::kill(-child, SIGKILL);
  wait_for(child);
  throw Error(exited ? "cancelled" : "cannot watch a program. Raise the limit of open files.");
}

int32_t run(const odh_process_request* request, int32_t* status, const odh_sink* error) noexcept {
  return sdk::to_status(error, [&] {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of the pointer is what is meant.
    if (!ODH_HAS(odh_process_request, request, cancel)) {
      throw Error(ODH_PROCESS_ID ": a struct_size is too small");
    }
    *status = 0;
    if (request->detach == 0) {
      *status = run_to_end(*request);
    } else {
      std::vector<Fd> files;
      std::thread([child = spawn(options_for(*request, request->out, request->err, files))] {
        block_all_signals();
        ::waitpid(child, nullptr, 0);
      }).detach();
    }
  });
}

constexpr odh_process kProcess{sizeof(odh_process), 0, run};

}  // namespace

const odh_process* process_service() {
  return &kProcess;
}

}  // namespace odh::plugin_host
