#pragma once

#include <odh/runtime.hpp>

// The caller's folders.
namespace odh::runtime {

/// odh's, which outlasts a login.
std::string state_folder(const sdk::RuntimeCall& call);
/// A folder that sandboxed commands cannot write, as they can the temp folder.
std::string private_folder(const sdk::RuntimeCall& call);
/// Makes it owner-only if it is missing, and returns it.
std::string make_folder(std::string folder);

/// Throws Unavailable if an agent could change the file that `variable` names, if it is set. For a
/// folder, `inside` is the rest of the file's path.
void require_safe_setting(const sdk::RuntimeCall& call, const std::string& variable,
                          const std::string& inside = "");

/// The folder of Docker's client settings. Throws Unavailable if an agent could change them.
std::string docker_folder(const sdk::RuntimeCall& call);

/// The checkout whose agent could change what the absolute `path` leads to, or "". The file, or any
/// link on the way to it, may be in one. Repositories that hold the whole of `home` do not count,
/// nor does one that is a client's own folder there.
std::string checkout_on_the_way(const std::string& path, const std::string& home);

}  // namespace odh::runtime
