#pragma once

#include "environments/shell.h"

namespace odh::environments {

/// Copies the user's dotfiles to ~/dotfiles in the container, over the link, and installs them.
/// A repository is cloned on the host, so that no login enters the container. Throws Error.
void install_dotfiles(const Site& site, Shell& shell, const config::Personal& own);

}  // namespace odh::environments
