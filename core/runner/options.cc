#include "runner/options.h"

#include <cmath>
#include <cstdlib>

#include "base/spawn.h"

namespace odh::runner {

namespace {

[[noreturn]] void misuse(const std::string& problem) {
  throw UsageError(printable(problem) + ". See `odh run --help`.");
}

std::int64_t parse_timeout(const std::string& text) {
  constexpr double kLongest = 1e9;
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(seconds > 0 && seconds <= kLongest)) {
    misuse("--timeout takes a number of seconds above 0, not \"" + text + "\"");
  }
  return static_cast<std::int64_t>(std::ceil(seconds * 1000));
}

}  // namespace

std::optional<Options> parse_options(const Strings& args) {
  std::size_t name = 0;
  if (!args.empty() && args[0].starts_with("--config")) name = args[0] == "--config" ? 2 : 1;
  if (name >= args.size() || args[name] != "run") return std::nullopt;

  Options options;
  protocol::Request& request = options.request;
  std::optional<std::string> script;
  for (std::size_t at = 0; at < args.size(); ++at) {
    const std::string& word = args[at];
    if (at == name) continue;
    if (word == "-h" || word == "--help") return std::nullopt;
    if (word == "--" || !word.starts_with('-')) {
      request.argv.assign(args.begin() + at + (word == "--" ? 1 : 0), args.end());
      break;
    }
    const std::size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    const std::string flag = word.substr(0, equals);
    const auto value = [&] {
      const bool attached = equals != std::string::npos;
      if (!attached && ++at == args.size()) misuse(flag + " needs a value");
      std::string given = attached ? word.substr(equals + 1) : args[at];
      if (given.empty() && flag != "-c") misuse(flag + " needs a value");
      return given;
    };
    if (flag == "-c") {
      script = value();
    } else if (flag == "--backend") {
      request.backend = value();
    } else if (flag == "--workspace") {
      request.workspace = value();
    } else if (flag == "--scope") {
      request.scope = value();
    } else if (flag == "--timeout") {
      request.timeout_ms = parse_timeout(value());
    } else if (flag == "--report") {
      options.report = value();
    } else if (flag == "--config") {
      request.config = value();
    } else {
      misuse("there is no option " + flag);
    }
  }
  if (script.has_value() != request.argv.empty()) {
    misuse("give either -c STRING or -- PROGRAM ARGUMENT...");
  }
  if (script) {
    request.argv = shell_argv(*script);
  }
  return options;
}

}  // namespace odh::runner
