#pragma once

#include <string>
#include <vector>

#include "compose/scope.h"

namespace odh::plans {

/// One flag of Docker's or Podman's `run` or `build`.
struct Flag {
  /// Its long form if odh knows one, without dashes; "" for a word that is none.
  std::string name;
  compose::Text value;
  bool has_value = false;
  std::string written;   ///< The words that it came from.
  std::size_t word = 0;  ///< The index of the word that ends in its value.
};

struct Flags {
  std::vector<Flag> flags;
  /// Whether these words could mean something else in another order.
  bool order_matters = false;
};

/// Where an engine could take a word as a value or as a flag, both readings are returned.
/// Throws UsageError.
Flags parse_flags(const std::vector<compose::Text>& words, bool for_build);
/// Of `run`, from words that are not to be shown.
std::vector<Flag> run_flags(const Strings& words);
/// Those of a build's options that choose its platform, each as one word.
Strings platform_in(const Strings& build_options);

}  // namespace odh::plans
