#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compose/project.h"
#include "compose/stage.h"

namespace odh::compose {

/// Reads a project's files, each once, and stages copies of them that refer to nothing but each
/// other and have no variable left. It records what it read in `project`. Throws UsageError.
class Reading {
 public:
  Reading(Project& project, Stage& stage, std::string home)
      : project_(project), stage_(stage), home_(std::move(home)) {}

  /// What a file's variables and relative paths depend on.
  struct Place {
    const Scope& scope;
    Text base;
  };

  std::optional<std::string> read(const Text& path, HostPath::Use use, const std::string& setting);
  /// Adds a file such as .env to the scope's last source. False if there is none.
  bool read_variables(const Text& path, Scope& scope);
  /// Returns the copy. With `only`, it has just that service and those that it extends.
  std::string copy(const Text& path, const Place& place, const std::string& only = {});

  /// Where a provider's relative path starts, as that is where Compose is usually run.
  Text checkout_folder;

 private:
  Text locate(const Json& written, const Place& place) const;
  Text locate_compose_file(const Json& written, const Place& place) const;
  Json included(Json& entry, const Place& place);
  void rewrite_document(Json& document, const Place& place);
  void rewrite_extends(Json& service, const Place& place);

  // In settings.cc.
  void rewrite_service(Json& service, const Place& place);
  void rewrite_volume(Json& volume, const Place& place);
  void rewrite_build(Json& build, const Place& place);
  void rewrite_variable_files(Json* files, const Place& place);
  void rewrite_resources(Json& document, const Place& place);
  /// Replaces a text from `start` up to `stop`, or to its end, with a token.
  void tokenise(Json& value, const Place& place, std::size_t start = 0, char stop = '\0');

  Project& project_;
  Stage& stage_;
  std::string home_;
  std::map<std::string, std::optional<std::string>> contents_;  ///< By real path.
  Strings open_;                                                ///< The copies that are under way.
  int copies_ = 0;
  devcontainer::Budget services_{
      500, "the project has more than 500 services, with those that they extend. Use fewer."};
  devcontainer::Budget bytes_{8 << 20,
                              "the project's files have more than 8 MiB, counting each every time "
                              "that it is used. Shorten them."};
};

}  // namespace odh::compose
