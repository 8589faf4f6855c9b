#pragma once

#include <string>

// The workspace of an environment that is away. It is filled once it has a ".git".
namespace odh::inside {

/// Completes or takes back what an interrupted `fill_workspace` has left. True if it is filled.
bool settle_workspace(const std::string& folder);

/// Unpacks the parcel on `in`. Nothing shows unless all of it arrives. It replaces no file: if one
/// is in the way, it throws Error.
void fill_workspace(const std::string& folder, int in);

}  // namespace odh::inside
