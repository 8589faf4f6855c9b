#pragma once

#include <optional>
#include <set>

#include "devcontainer/dockerfile_variables.h"
#include "review/parts.h"

namespace odh::review {

/// The images that a Dockerfile names. It is given the instructions in their order.
class DockerfileImages {
 public:
  DockerfileImages(Findings& findings, const BuildArguments& given);

  /// A word of an ARG.
  void declare(const std::string& word);
  /// The words of a FROM, less its flags.
  void start_stage(const Strings& words);
  /// The value of a `from=`. Only some instructions can name a stage, and fewer by its number.
  void take_from(const std::string& source, bool by_name, bool by_number);

 private:
  /// The arguments that FROM can use, as one kind of builder has them.
  struct Scope {
    devcontainer::Arguments values;
    bool keeps_first = false;       ///< A second default does not replace the first.
    std::set<std::string> unknown;  ///< Their values could be anything. "$" stands for all.

    /// Nothing for what odh cannot work out, such as ${NAME#PREFIX}.
    std::optional<std::string> filled(const std::string& word) const;
  };

  Findings& findings_;
  const BuildArguments& given_;
  bool has_secret_ = false;  ///< Whether a given argument holds a value of the host.
  std::size_t declared_ = 0;
  std::vector<Scope> scopes_;
  std::optional<std::string> stage_;  ///< The current one's name.
  std::multiset<std::string> earlier_stages_;
};

}  // namespace odh::review
