#pragma once

#include "guard/call.h"
#include "guard/caller.h"
#include "guard/drafts.h"
#include "guard/features.h"
#include "guard/lookup.h"
#include "guard/reporter.h"
#include "guard/socket_ledger.h"
#include "guard/warden.h"
#include "protocol/guard_spec.h"

namespace odh::guard {

/// What answering a call needs. Only the guard's main thread uses it.
struct Context {
  Context(protocol::GuardSpec run, const Channel& channel, Fd workspace_lock, Fd ledger)
      : spec(std::move(run)),
        features(detect_features(spec.without)),
        judge(std::move(spec.files)),
        lock(std::move(workspace_lock)),
        sockets(std::move(ledger)),
        reporter(channel) {}

  protocol::GuardSpec spec;  ///< Its `files` have moved into `judge`.
  Features features;
  policy::FileJudge judge;
  Fd lock;
  SocketLedger sockets;
  Reporter reporter;
  Caller caller;
  Lookup lookup{caller};
  Warden warden{judge, caller, reporter, lock.get()};
  Drafts drafts{warden, features.mounts};
  bool used_network = false;
};

/// A path argument, and the caller's descriptor that it is relative to.
struct PathArg {
  int from;
  std::string text;
};

}  // namespace odh::guard
