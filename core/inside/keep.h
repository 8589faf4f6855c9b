#pragma once

#include <string>

#include "base/channel.h"
#include "inside/keep_messages.h"

// The keeper: a detached process that keeps OpenCode running, whatever becomes of the link. It
// sends its status to whoever connects, and ends when one of them sends Dismiss.
namespace odh::inside {

struct Dismiss {
  static constexpr std::uint32_t kType = 32;
  void fields(auto& /*visit*/) {}
};

struct Charge {
  AgentStatus status;
  std::string program;  ///< "" if OpenCode is missing.
  Strings env;
  void fields(auto& visit) { visit(status, program, env); }
};

std::string keeper_socket();

/// Is the keeper, in the current folder.
void keep(const Charge& charge, const Fd& listener);

/// What the keeper starts: becomes `argv`, which dies with it.
[[noreturn]] void become_kept(const Strings& argv);

/// Answers FollowAgent, until the host has gone.
void report_agent(const Channel& host);

}  // namespace odh::inside
