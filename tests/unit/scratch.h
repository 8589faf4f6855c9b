#pragma once

#include <filesystem>
#include <random>
#include <string>

#include "base/files.h"
#include "base/path.h"

namespace odh::testing {

/// A temporary folder that goes away with its contents.
class Scratch {
 public:
  Scratch() {
    const std::string temp = resolve_path(std::filesystem::temp_directory_path().string()).real;
    std::random_device random;
    do {
      root_ = join_path(temp, "odh-test-" + std::to_string(random()));
    } while (file_type(root_) != FileType::missing);
    make_folders(root_);
  }
  Scratch(const Scratch&) = delete;
  ~Scratch() {
    std::error_code still_open;
    std::filesystem::remove_all(root_, still_open);
  }

  std::string path(const std::string& name = "") const { return join_path(root_, name); }

  /// Writes a file, and its parent folders. Returns its path.
  std::string write(const std::string& name, const std::string& content = "") const {
    make_folders(std::string(parent_of(path(name))));
    replace_file(path(name), content);
    return path(name);
  }

 private:
  std::string root_;
};

}  // namespace odh::testing
