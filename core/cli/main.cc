#include "cli/program.h"
#include "cli/syntax.h"

namespace {

using odh::Strings;

/// Whether there is nothing but options of `serve` where the command's name would be.
bool means_serve(const Strings& arguments) {
  const std::size_t at = odh::cli::command_at(arguments);
  if (at == arguments.size()) return true;
  const std::string& word = arguments[at];
  return word == "--no-open" || word == "--port" || word.starts_with("--port=");
}

}  // namespace

int main(int argc, char** argv) {
  Strings arguments(argv + 1, argv + argc);
  if (means_serve(arguments)) arguments.insert(arguments.begin(), "serve");
  return odh::cli::run_program(
      {"odh", "Runs coding agents in a sandbox or a container. With no command, runs the server.",
       odh::cli::all_commands()},
      arguments);
}
