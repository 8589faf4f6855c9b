#pragma once

#include <string>
#include <vector>

#include "checkouts/loan.h"
#include "checkouts/workbench.h"

// What goes out to an environment that is away.
namespace odh::checkouts {

/// The checkout's root and its submodules that are set up, each before those that it holds. Throws
/// Error, with the remedy, if one of them cannot be sent.
Strings repositories_to_send(const std::string& root, const Environment& env);

/// Makes `folder` a checkout of its own, with the refs and HEAD of the loan's private directory.
void assemble(const Loan& loan, const std::string& folder, const std::string& store,
              const Environment& env);

/// Packs what `revisions` select into the new object directory `objects`, in packs of up to 1 GiB.
void pack_for_away(Workbench& bench, const std::string& revisions, const std::string& objects);

}  // namespace odh::checkouts
