#pragma once

#include <set>
#include <string>

#include "checkouts/git_dir.h"

namespace odh::checkouts {

/// A git directory as it was read, with the changes that odh has made since.
struct Side {
  explicit Side(GitDir from) : dir(std::move(from)) {}

  /// What HEAD leads to; "" before a branch's first commit.
  std::string commit() const { return is_object_id(head) ? head : value_of(refs, head); }

  /// "" removes the ref. Throws Error if it cannot.
  void set(const std::string& name, const std::string& id);

  GitDir dir;
  std::string head = dir.head();
  std::string operation = dir.operation();
  Refs refs = dir.refs();
  std::set<std::string> in_use = dir.branches_in_use();
  bool changed = false;
  /// If `dir` is a mirror: makes a change of a ref, or of "HEAD", in the original.
  std::function<void(const std::string& name, const std::string& from, const std::string& to)>
      forward;
};

}  // namespace odh::checkouts
