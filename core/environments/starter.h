#pragma once

#include <string>

namespace odh::environments {

/// A first devcontainer.json. It needs no approval.
struct Starter {
  std::string path, text;
};

/// For the language that the names in the folder suggest.
Starter starter_for(const std::string& folder);

/// Writes that. Throws Error if the folder has a config, or a link is in the way.
Starter write_starter(const std::string& folder);

}  // namespace odh::environments
