#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "egress/http_head.h"
#include "egress/relay.h"
#include "ports/opening.h"

namespace odh::ports {

/// One connection to a forwarded port. It keeps odh's cookies out of HTTP both ways, and leaves
/// other protocols as they are. The server is hostile.
class Conversation {
 public:
  /// Told why a connection is refused, or "" if it is not.
  using Verdict = std::function<void(const std::string& problem)>;

  Conversation(egress::Relay& relay, egress::Stream& client, egress::Stream& server,
               Verdict verdict)
      : relay_(relay), client_(client), server_(server), verdict_(std::move(verdict)) {}

  /// Throws if it is refused, or a connection breaks.
  egress::Task<> run();

 private:
  using Kind = FirstLine::Kind;
  template <class T = void>
  using Task = egress::Task<T>;

  Task<Kind> pass_opening();
  Task<> vet_tls();
  Task<> pass_greeting();
  Task<> pass_requests();
  Task<> pass_responses();
  Task<> upward();
  Task<> downward();
  void settle(Kind kind);

  egress::Relay& relay_;
  egress::Stream& client_;
  egress::Stream& server_;
  Verdict verdict_;
  FirstLine first_line_;
  Kind kind_ = Kind::unknown;
  bool greeted_ = false;     ///< The client has been given bytes that were not parsed.
  bool responding_ = false;  ///< It has been given part of a response.
  std::deque<egress::HttpHead> unanswered_;
  egress::WaitQueue news_;  ///< Of `kind_` and `unanswered_`.
};

/// Tells a client that speaks HTTP why it cannot be served, and hangs up on any other.
egress::Task<> turn_away(egress::Stream& client, std::string reason);

}  // namespace odh::ports
