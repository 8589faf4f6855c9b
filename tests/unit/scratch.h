#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/files.h"
#include "base/path.h"

namespace odh::testing {

/// A temporary folder that goes away with its contents.
class Scratch {
 public:
  Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "odh-test-XXXXXX";
    root_ = std::filesystem::canonical(::mkdtemp(pattern.data()));
  }
  Scratch(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(root_); }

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
