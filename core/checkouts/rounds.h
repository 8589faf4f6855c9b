#pragma once

#include <cstdint>
#include <string>

#include "base/file_lock.h"
#include "checkouts/loan.h"

// Whole exchanges. `folder` is this layer's part of an environment's store.
namespace odh::checkouts {

inline constexpr std::size_t kMostNotices = 20;

enum class Place : std::uint8_t { shared, away };

LockFile locked(const std::string& folder);
Outcome outcome_of(const Loan& loan);

/// Exchanges each loan until both sides rest, and records the outcome. The caller holds the lock.
/// Away, an Error from `run` is a broken link and no fault of the work's, and is passed on.
void exchange_loans(const std::string& folder, const Environment& env, const RunInside& run,
                    Place place);

}  // namespace odh::checkouts
