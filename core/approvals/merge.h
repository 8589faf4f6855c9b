#pragma once

#include <functional>
#include <string>

#include "approvals/request.h"
#include "config/project.h"

namespace odh::approvals {

struct Merged {
  config::Sandbox unapproved;  ///< With only what tightens the user's settings.
  config::Sandbox approved;    ///< With all that the project asks for.
  Changes loosening;
};

/// Gives the real, absolute path for one as the project wrote it. A grant is approved for where it
/// leads, so that replacing a granted folder with a link takes a new approval.
using RealPath = std::function<std::string(const std::string& written)>;

/// Lays a project's settings over the user's.
Merged merge(const config::Sandbox& user, const config::ProjectFile& project,
             const RealPath& real_path);

}  // namespace odh::approvals
