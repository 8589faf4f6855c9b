#pragma once

#include <map>
#include <string>
#include <vector>

#include "policy/file_judge.h"
#include "protocol/guard_spec.h"
#include "resolve/inputs.h"
#include "resolve/repository.h"

namespace odh::resolve {

/// What git must be told, inside the sandbox, so that one repository's hidden files do not stop it.
struct GitOverlay {
  std::string git_dir_pattern;  ///< Matches that repository's folder alone.
  std::string excludes;         ///< Its own excludes file, and then the hidden files.
  bool hides_tracked = false;
};

std::vector<GitOverlay> git_overlays(const std::vector<protocol::Cover>& covers,
                                     const std::map<std::string, Repository>& repositories,
                                     const GitConfig& user, const policy::FileJudge& judge,
                                     const Inputs& inputs);

}  // namespace odh::resolve
