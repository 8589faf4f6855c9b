#pragma once

#include <set>
#include <string>

#include "checkouts/loan.h"
#include "checkouts/side.h"

// The refs that odh makes on the host.
namespace odh::checkouts {

/// Stops the host's git gc from removing a commit that the environment has borrowed.
void pin(Side& host, const Loan& loan, const std::string& commit);
void unpin(Side& host, const Loan& loan, const std::string& commit);
/// The same for the last snapshot of an environment that is away.
void pin_snapshot(Side& host, const Loan& loan, const std::string& commit);
void unpin_all(const Loan& loan);

/// Puts the environment's `name` under a ref that nothing else has, and returns that ref's name.
std::string keep(Side& host, const Loan& loan, Ledger& ledger, const std::string& name,
                 const std::string& id);

}  // namespace odh::checkouts
