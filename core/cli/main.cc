#include "cli/program.h"

namespace {

using odh::Strings;

/// Whether there is nothing but options of `serve` where the command's name would be.
bool means_serve(const Strings& arguments) {
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const std::string& word = arguments[at];
    if (word == "--config") {
      ++at;
    } else if (!word.starts_with("--config=")) {
      return word == "--no-open" || word == "--port" || word.starts_with("--port=");
    }
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  Strings arguments(argv + 1, argv + argc);
  if (means_serve(arguments)) arguments.insert(arguments.begin(), "serve");
  return odh::cli::run_program(
      {"odh", "Runs coding agents' commands in a sandbox. With no command, runs the server.",
       odh::cli::all_commands()},
      arguments);
}
