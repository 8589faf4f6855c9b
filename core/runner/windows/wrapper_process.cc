#include "runner/wrapper_process.h"

#include <algorithm>
#include <csignal>

#include "base/clock.h"
#include "base/files.h"
#include "base/random.h"
#include "base/windows/named_pipe.h"
#include "base/windows/process.h"
#include "runner/windows/streams.h"

// clang-format off
#include <sddl.h>  // It needs windows.h.
// clang-format on

namespace odh::runner {
namespace {

using namespace protocol;

/// Everyone may open it, since a token that is restricted for writing needs that.
Fd create_open_pipe(const std::string& name) {
  SECURITY_ATTRIBUTES security{sizeof security};
  if (!::ConvertStringSecurityDescriptorToSecurityDescriptorW(
          L"D:(A;;GRGW;;;WD)", SDDL_REVISION_1, &security.lpSecurityDescriptor, nullptr))
    throw_last_error("cannot create a pipe");
  const std::shared_ptr<void> cleanup(security.lpSecurityDescriptor, ::LocalFree);
  return create_pipe(name, &security, PipeUse::single);
}

/// 0 if it has none.
ULONG client_of(int pipe) {
  ULONG id = 0;
  return ::GetNamedPipeClientProcessId(handle_of(pipe), &id) ? id : 0;
}

class JobProcess : public WrapperProcess {
 public:
  JobProcess(const Plan& plan, const Signals& signals, int errors)
      : folder_(plan.wrapping.private_folder),
        backend_({.argv = plan.launcher.argv,
                  .env = plan.launcher.env,
                  .fds = {-1, -1, errors},
                  .new_session = true},
                 folder_) {
    Invitation invitation{.secret = random_bytes(32)};
    for (Fd& pipe : pipes_)
      pipe = create_open_pipe(invitation.pipes.emplace_back(fresh_pipe_name()));
    // It takes on the rights that the backend's setup has put on the folder.
    replace_file(folder_ + "/" + Invitation::kFile, wire::encode(invitation), 0644);
    backend_.resume_in(job_);
    shim_ = Channel(std::move(pipes_[0]));
    const std::int64_t deadline = steady_ms() + kStartMs;
    const GiveUp give_up = [&] {
      return backend_.wait(0) || wait_readable(signals.fd(), 0) || steady_ms() >= deadline;
    };
    if (meet_shim(invitation, give_up)) {
      shim_.send(plan.wrapping.start);
    } else {
      shim_ = Channel(std::move(make_pipe().read));
    }
  }

  const Channel& shim() const override { return shim_; }

  void on_ready() override {
    streams_.emplace(std::move(pipes_[1]), std::move(pipes_[2]), std::move(pipes_[3]));
  }

  void pass_on(Signals::Caught caught) override { shim_.send(SignalAll{caught.number}); }
  void ask_to_end() override { shim_.send(SignalAll{SIGTERM}); }

  void finish() override {
    hang_up(shim_.fd());
    backend_.wait(kGraceMs);  // It has a moment to tidy up after itself.
    job_.end(kKilled);
    streams_.reset();
  }

 private:
  bool meet_shim(const Invitation& invitation, const GiveUp& give_up) const {
    if (!await_client(shim_.fd(), give_up)) return false;
    std::string answer(invitation.secret.size(), 0);
    answer.resize(read_pipe(shim_.fd(), answer, give_up));
    const ULONG shim = client_of(shim_.fd());
    return answer == invitation.secret && shim != 0 &&
           std::ranges::all_of(std::span(pipes_).subspan(1),
                               [&](const Fd& pipe) { return client_of(pipe.get()) == shim; });
  }

  std::string folder_;
  Job job_;
  Child backend_;
  Fd pipes_[4];
  Channel shim_;
  std::optional<Streams> streams_;
};

}  // namespace

std::unique_ptr<WrapperProcess> start_wrapper(const Plan& plan, const Signals& signals,
                                              int errors) {
  return std::make_unique<JobProcess>(plan, signals, errors);
}

}  // namespace odh::runner
