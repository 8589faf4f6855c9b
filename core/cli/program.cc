#include "cli/program.h"

#include <cstdio>
#include <exception>

#include "base/error.h"
#include "cli/arguments.h"
#include "cli/console.h"

namespace odh::cli {
namespace {

int fail(const Program& program, const std::exception& error, int status) {
  std::string text = program.name + ": ";
  for (const std::string_view line : split(error.what(), '\n')) text += printable(line) + "\n";
  std::fputs(text.c_str(), stderr);
  return status;
}

}  // namespace

int run_program(const Program& program, const Strings& arguments) {
  use_utf8_console();
  try {
    Invocation invocation;
    const Command* command = parse_arguments(program, arguments, invocation);
    if (!command) return 0;
    invocation.env = Environment::current();
    invocation.locations = Locations::from(invocation.env);
    const int status = command->run(invocation);
    if (std::fflush(stdout) != 0) throw_errno("cannot write to standard output");
    return status;
  } catch (const UsageError& error) {
    return fail(program, error, 2);
  } catch (const std::exception& error) {
    return fail(program, error, 1);
  }
}

}  // namespace odh::cli
