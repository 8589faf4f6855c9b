#pragma once

#include <map>
#include <string>
#include <string_view>

namespace odh::devcontainer {

struct BaseImage {
  std::string name;     ///< "" for scratch.
  std::string written;  ///< With its variables as they are written.
};

/// The image that the stage `target`, or else the last one, descends from. Throws UsageError that
/// names `origin`, and repeats nothing of the file or of `arguments`.
BaseImage base_image_of(std::string_view dockerfile,
                        const std::map<std::string, std::string>& arguments,
                        const std::string& target, const std::string& origin);

}  // namespace odh::devcontainer
