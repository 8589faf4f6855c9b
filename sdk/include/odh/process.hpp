// odh.process/1 in C++. process.h states the contract.
#pragma once

#include <functional>

#include "host.hpp"
#include "process.h"

namespace odh::sdk {

using Receiver = std::function<void(std::string_view text)>;

/// A sink that hands each write to a function, which may throw.
class Forwarder {
 public:
  explicit Forwarder(Receiver receiver) : receiver_(std::move(receiver)) {}
  Forwarder(const Forwarder&) = delete;
  Forwarder& operator=(const Forwarder&) = delete;

  /// Null if there is no function.
  const odh_sink* sink() const { return receiver_ ? &sink_ : nullptr; }

  /// Throws what the function threw. It got nothing after that.
  void check() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  static void receive(void* context, odh_str value) noexcept {
    auto* self = static_cast<Forwarder*>(context);
    try {
      if (!self->thrown_) self->receiver_(view(value));
    } catch (...) {
      self->thrown_ = std::current_exception();
    }
  }

  Receiver receiver_;
  std::exception_ptr thrown_;
  odh_sink sink_{this, receive};
};

struct Process {
  Strings argv{}, env{};
  std::string folder{}, input{};
  Strings files{};
  int in = -1, out = -1, err = -1;
  Receiver on_out{}, on_err{};
  bool detach = false;
};

/// Returns its status. Throws if it could not be started or was cancelled.
inline int run(const Host& host, const Process& process, const odh_cancel* cancel) {
  const BorrowedList argv(process.argv), env(process.env), files(process.files);
  Forwarder out(process.on_out), err(process.on_err);
  const odh_process_request request{.struct_size = sizeof request,
                                    .detach = process.detach ? 1U : 0U,
                                    .argv = argv.get(),
                                    .env = env.get(),
                                    .folder = borrow(process.folder),
                                    .input = borrow(process.input),
                                    .files = files.get(),
                                    .in = process.in,
                                    .out = process.out,
                                    .err = process.err,
                                    .reserved = 0,
                                    .out_sink = out.sink(),
                                    .err_sink = err.sink(),
                                    .cancel = cancel};
  std::int32_t status = 0;
  throw_on_failure([&](const odh_sink* error) {
    return host.service<odh_process>(ODH_PROCESS_ID).run(&request, &status, error);
  });
  out.check();
  err.check();
  return status;
}

}  // namespace odh::sdk
