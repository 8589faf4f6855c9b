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
  /// The value, or "" if it was not given.
  std::string value(const std::string& name) const;
  Strings values(const std::string& name) const;
  /// Throws UsageError for anything but a whole number in the range.
  std::optional<std::int64_t> number(const std::string& name, std::int64_t least,
                                     std::int64_t most) const;
};

struct Option {
  std::string name;        ///< "--port".
  std::string value_name;  ///< "N"; empty for a flag.
  std::string help;
  bool required = false;
  bool many = false;  ///< It may be given several times.
};

struct Positional {
  std::string name;  ///< "DIR".
  std::string help;
  bool required = false;
  bool many = false;
};

struct Command {
  std::string name;  ///< "log", or "config show" after a command named "config".
  std::string summary;
  std::vector<Option> options;
  std::vector<Positional> positionals;
  bool json = false;  ///< Takes --json.
  bool hidden = false;
  bool takes_command = false;
  /// Returns the exit status. A UsageError exits 2 and any other exception 1. Null for a command
  /// that only groups others.
  int (*run)(const Invocation&) = nullptr;
};
using Commands = std::vector<Command>;

/// Every command, in the order of the help.
Commands all_commands();

}  // namespace odh::cli
