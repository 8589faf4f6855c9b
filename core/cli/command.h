#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/locations.h"
#include "base/text.h"

namespace odh::cli {

/// What a command was called with. Options are named with their dashes ("--port"), positionals as
/// they were declared ("DIR").
struct Invocation {
  Environment env;
  Locations locations;
  std::string config_flag;  ///< The value of --config as typed, or "". ODH_CONFIG is in `env`.
  bool json = false;
  std::map<std::string, Strings> given;
  Strings command;  ///< What follows "--", for a command that takes one.

  bool has(const std::string& name) const { return given.contains(name); }
  std::string value(const std::string& name, const std::string& otherwise = "") const;
  Strings values(const std::string& name) const;
  /// Throws UsageError for anything but a whole number in the range.
  std::optional<std::int64_t> number(const std::string& name, std::int64_t least,
                                     std::int64_t most) const;
};

struct Option {
  std::string name;        ///< "--port".
  std::string value_name;  ///< "N"; empty for a flag. A shell completes DIR, FILE and PATH.
  std::string help;
  bool required = false;
  bool many = false;  ///< It may be given several times.
  Strings choices;    ///< If there are any, other values are refused.
};

struct Positional {
  std::string name;  ///< "DIR".
  std::string help;
  bool required = false;
  Strings choices;
};

/// The help, the man page and the shells' completions are all made from these.
struct Command {
  std::string name;  ///< "log", or "config show" after a command named "config".
  std::string summary;
  std::vector<Option> options;
  std::vector<Positional> positionals;
  bool json = false;  ///< Takes --json.
  bool hidden = false;
  bool takes_command = false;
  bool takes_anything = false;       ///< Arguments that it does not declare are passed over.
  std::string details;               ///< Follows the options in the help.
  std::string heading = "Commands";  ///< What the help lists it under.
  /// Returns the exit status. A UsageError exits 2 and any other exception 1. Null for a command
  /// that only groups others.
  int (*run)(const Invocation&) = nullptr;
};
using Commands = std::vector<Command>;

/// Every command, in the order of the help.
Commands all_commands();

}  // namespace odh::cli
