#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "checkouts/git_dir.h"
#include "checkouts/private_git.h"

// What odh remembers of each repository that it lends to an environment. No container sees it.
namespace odh::checkouts {

/// Where a container finds what is not mounted in its checkout.
inline constexpr std::string_view kInside = "/.odh-git";

struct Loan {
  std::string checkout, git_dir, common_dir;  ///< The host's.
  bool is_bare = false, is_sha256 = false;
  std::string folder;    ///< Its part of the store.
  std::string own_refs;  ///< The prefix of the refs that odh makes on the host.
  std::string inner_checkout, inner_git_dir;  ///< As the container sees them.
  bool is_read_only = false;

  void fields(auto& visit) {
    visit(checkout, git_dir, common_dir, is_bare, is_sha256, folder, own_refs, inner_checkout,
          inner_git_dir, is_read_only);
  }

  std::string private_dir() const { return folder + "/private"; }
  /// Where the container finds the host's objects, and the rest that is this loan's.
  std::string inner_folder() const;
  GitDir host() const { return {git_dir, common_dir, is_bare, false}; }
  GitDir inside() const { return {private_dir(), private_dir(), false, true}; }
  std::string empty_tree() const;
  std::size_t id_size() const { return is_sha256 ? 32 : 20; }
};

/// Where both sides stood when they last agreed.
struct Ledger {
  Refs base;
  std::string head, shallow;
  /// For a ref, or "HEAD", that the environment has moved since: the user's last value, which the
  /// environment may build on but not drop. "" if it has made the ref itself.
  Refs users;
  Refs kept;       ///< The name on the host of each ref that could not go home.
  Refs set_aside;  ///< The same for work that the environment has no more, with what it is.
  Refs refused;    ///< Why, by object id.
  std::string first_index;  ///< A digest of the index as it was lent, until either side changes it.

  static Ledger read(const Loan& loan);
  void write(const Loan& loan) const;
};

/// How the last exchange ended.
struct Outcome {
  std::string state;  ///< Of both sides when it began; "" if there is no telling.
  std::int64_t retry_at_ms = 0;
  bool is_failing_inside = false;  ///< Each try would make news, so there is none until the retry.
  Strings notices;

  void fields(auto& visit) { visit(state, retry_at_ms, is_failing_inside, notices); }
};

/// Changes when either side moves. "" while a change could go unnoticed.
std::string state_of(const Loan& loan);

/// The environment's work by name: branches, tags, a detached HEAD and stashes.
Refs work_in(const GitDir& inside, const Refs& refs, const std::string& head);

/// What `write_record` put in `file`; "" if there is none.
std::string read_record(const std::string& file);
void write_record(const std::string& file, const std::string& bytes);

}  // namespace odh::checkouts
