#pragma once

#include <memory>

#include "base/channel.h"
#include "protocol/messages.h"
#include "runner/signals.h"

namespace odh::runner {

/// A backend that hosts no guard, and the way to its shim.
class WrapperProcess {
 public:
  static constexpr std::int64_t kStartMs = 30'000;

  virtual ~WrapperProcess() = default;

  /// It is closed if the shim never comes.
  virtual const Channel& shim() const = 0;
  /// The shim has said that the command starts.
  virtual void on_ready() {}
  virtual void pass_on(Signals::Caught caught) = 0;
  /// Asks every process of the command to end.
  virtual void ask_to_end() = 0;
  /// Returns once the backend and all that it started have gone, and their output is through.
  virtual void finish() = 0;
};

/// Starts the backend with `errors` as its stderr, and sends the shim its command.
std::unique_ptr<WrapperProcess> start_wrapper(const protocol::Plan& plan, const Signals& signals,
                                              int errors);

}  // namespace odh::runner
