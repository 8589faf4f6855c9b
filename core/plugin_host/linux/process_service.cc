#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include <odh/types.hpp>
#include <thread>

#include "base/clock.h"
#include "base/error.h"
#include "base/exec.h"
#include "base/memory_file.h"
#include "base/path.h"
#include "base/spawn.h"
#include "plugin_host/runtime_services.h"

namespace odh::plugin_host {
namespace {

constexpr int kGraceMs = 5000;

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

pid_t start(const odh_process_request& request, int out, int err) {
  const Strings argv = sdk::copy(request.argv);
  if (argv.empty() || !is_absolute(argv.front())) {
    throw Error(ODH_PROCESS_ID " needs a program's absolute path");
  }
  std::vector<Fd> files;
  files.push_back(memory_file(sdk::view(request.input)));
  SpawnOptions options{.argv = {"/bin/sh", "-c", R"(cd -P "${1:-/}" && shift && exec "$@")", "odh",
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
  return spawn(options);
}

int run_to_end(const odh_process_request& request) {
  Output out(request.out, request.out_sink), err(request.err, request.err_sink);
  const pid_t child = start(request, out.fd, err.fd);
  const Fd exited = watch_exit(child);
  pollfd watched[] = {{exited.get(), POLLIN},
                      {request.cancel ? request.cancel->fd : -1, POLLIN},
                      {out.pipe.read.get(), POLLIN},
                      {err.pipe.read.get(), POLLIN}};
  std::int64_t kill_at = 0;
  while (exited && watched[0].revents == 0 && (kill_at == 0 || steady_ms() < kill_at)) {
    ::poll(watched, std::size(watched), kill_at == 0 ? -1 : 50);
    out.pass_on();
    err.pass_on();
    if (watched[1].revents == 0) continue;
    watched[1].fd = -1;
    kill_at = steady_ms() + kGraceMs;
    ::kill(-child, SIGINT);
  }
  if (kill_at != 0 || !exited) ::kill(-child, SIGKILL);
  const int status = wait_for(child);
  if (kill_at != 0) throw Error("cancelled");
  return status;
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
      std::thread([child = start(*request, request->out, request->err)] {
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
