#pragma once

#include "guard/context.h"

// Calls that create, move or remove a name. The guard performs those that the warden allows.
namespace odh::guard {

Reply make_folder(Context& context, const PathArg& path, mode_t mode);
Reply make_node(Context& context, const PathArg& path, mode_t mode, dev_t device);
Reply make_symlink(Context& context, const std::string& text, const PathArg& path);
Reply make_hard_link(Context& context, const PathArg& from, const PathArg& to, int flags);
Reply move_name(Context& context, const PathArg& from, const PathArg& to, unsigned flags);
Reply remove_name(Context& context, const PathArg& path, int flags);

}  // namespace odh::guard
