#pragma once

#include <odh/runtime.hpp>

#include "common/members.h"

namespace odh::runtime {

/// An engine or a program is missing or stopped.
class Unavailable : public std::runtime_error {
 public:
  Unavailable(const std::string& reason, const std::string& fix)
      : std::runtime_error(reason + ". " + fix), reason(reason), fix(fix) {}
  std::string reason, fix;
};

/// Answers a probe with what `examine` returns, or with the Unavailable that it throws.
void answer_probe(const sdk::RuntimeCall& call, const std::function<json::object()>& examine);

/// Runs an engine's client to its end. What it prints is progress. Throws with its last error if
/// it fails. Its `on_out` gets stdout too.
void run_client(const sdk::Host& host, const sdk::RuntimeCall& call, const std::string& task,
                sdk::Process process);

/// The same without progress, and it returns stdout. `cancel` may be null.
std::string ask_client(const sdk::Host& host, const odh_cancel* cancel, const std::string& task,
                       sdk::Process process);

/// `env` with these set.
Strings with_variables(Strings env, const Variables& changes);
Strings without_variables(Strings env, const Strings& names);

/// Its content, or "" if it cannot be read.
std::string read_text(const std::string& path);

/// The end of what a program printed, for a message.
std::string last_lines(std::string_view text);
/// Of those, the last line, or all from the last that reports an error.
std::string last_error(std::string_view text);

}  // namespace odh::runtime
