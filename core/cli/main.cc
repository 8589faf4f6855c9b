#include <cstdio>
#include <exception>

#include "base/error.h"
#include "cli/arguments.h"

namespace {

int fail(const std::exception& error, int status) {
  std::string text = "odh: ";
  for (const std::string_view line : odh::split(error.what(), '\n')) {
    text += odh::printable(line) + "\n";
  }
  std::fputs(text.c_str(), stderr);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace odh;
  try {
    const cli::Commands commands = cli::all_commands();
    cli::Invocation invocation;
    const cli::Command* command =
        cli::parse_arguments(commands, Strings(argv + 1, argv + argc), invocation);
    if (!command) return 0;
    invocation.env = Environment::current();
    invocation.locations = Locations::from(invocation.env);
    const int status = command->run(invocation);
    if (std::fflush(stdout) != 0) throw_errno("cannot write to standard output");
    return status;
  } catch (const UsageError& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}
