#pragma once

#include <string>

#include "checkouts/loan.h"
#include "resolve/repository.h"

namespace odh::checkouts {

/// Why an environment cannot have a copy of this repository, with the remedy; "" if it can.
std::string obstacle_to_lending(const resolve::Repository& repository);

/// All but the container's paths. `store` holds every loan of the environment `id`.
Loan loan_of(const resolve::Repository& repository, const std::string& store,
             const std::string& id);

/// What a git directory has besides refs, objects, config and index: ignore rules and the like.
void copy_small_files(const GitDir& host, const Folder& to);

/// Makes the private directory, unless there is one. `staged` is a digest of the host's index.
void lend(const Loan& loan, const resolve::Repository& repository, const std::string& staged);

}  // namespace odh::checkouts
