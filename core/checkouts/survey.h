#pragma once

#include <string>
#include <vector>

#include "checkouts/covers.h"
#include "checkouts/loan.h"

namespace odh::checkouts {

inline constexpr std::size_t kMostSubmodules = 250;

/// What an environment's container was given.
struct Arrangement {
  std::vector<Loan> loans;
  Strings covered;    ///< The checkouts whose ".git" it cannot write.
  Strings stand_ins;  ///< Submodules that the host has not set up. It has folders of its own there.
  Strings notices;
  bool shows_root = false;

  void fields(auto& visit) { visit(loans, covered, stand_ins, notices, shows_root); }
  static Arrangement read(const std::string& folder);
};

/// The real path of the part of an environment's store that is this layer's.
std::string git_folder(const std::string& store);

/// In `folder`, what stands in for a submodule's folder.
std::string stand_in_for(const std::string& submodule, const std::string& folder);

/// Finds the git directories that `binds` show, lends those of the checkout and its submodules, and
/// records the arrangement in `folder`. Returns the mounts.
Mounts arrange(const Checkout& checkout, const std::string& folder, const Mounts& binds,
               const Environment& env);

}  // namespace odh::checkouts
