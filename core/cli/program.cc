#include "cli/program.h"

#include <cstdio>
#include <exception>

#include "base/error.h"
#include "cli/arguments.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/manual.h"

namespace odh::cli {
namespace {

int fail(const Program& program, const std::exception& error, int status) {
  std::string text = program.name + ": ";
  for (const std::string_view line : split(error.what(), '\n')) text += printable(line) + "\n";
  std::fputs(text.c_str(), stderr);
  return status;
}

int run_command(const Program& program, const Strings& arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (first == "--complete") {
    std::fputs(completions(program, {arguments.begin() + 1, arguments.end()}).c_str(), stdout);
    return 0;
  }
  if (first == "--manual") return std::fputs(manual_sections(program).c_str(), stdout), 0;
  Invocation invocation;
  const Command* command = parse_arguments(program, arguments, invocation);
  if (!command) return 0;
  invocation.env = Environment::current();
  invocation.locations = Locations::from(invocation.env);
  return command->run(invocation);
}

}  // namespace

int run_program(const Program& program, const Strings& arguments) {
  use_utf8_console();
  try {
    const int status = run_command(program, arguments);
    if (std::fflush(stdout) != 0) throw_errno("cannot write to standard output");
    return status;
  } catch (const UsageError& error) {
    return fail(program, error, 2);
  } catch (const std::exception& error) {
    return fail(program, error, 1);
  }
}

}  // namespace odh::cli
