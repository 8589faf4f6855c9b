// odh-shim: stands on both sides of a backend that cannot host the guard.
//
//   odh-shim                       inside: starts the command, and says how it ended
//   odh-shim join FOLDER           the same on Windows
//   odh-shim keep FOLDER ARGV...   outside: starts the backend, and ends all that it leaves
//   odh-shim check                 for a probe: says that it ran, and what the sandbox refuses

#include <cstdio>

#include "protocol/messages.h"
#include "shim/roles.h"

int main(int count, char** args) {
  try {
    odh::shim::play_role({args + 1, args + count});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return odh::protocol::kSetupFailed;
  }
}
