#pragma once

#include <string>
#include <vector>

#include "features/feature.h"

// Installing features in an image, as root.
namespace odh::features {

struct Users {
  std::string container, remote;
};

/// Runs the feature's install.sh from the folder "files" beside it. Options reach that as
/// variables, whose values no shell has interpreted.
std::string install_script(const Feature& feature, const Users& users);

/// The Dockerfile's lines, which need the context below.
std::string install_steps(const std::vector<Feature>& features);
void write_context(const std::string& folder, const std::vector<Feature>& features,
                   const Users& users);

}  // namespace odh::features
