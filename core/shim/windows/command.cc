#include "shim/windows/command.h"

#include <cerrno>

#include "base/environment.h"
#include "base/error.h"
#include "base/path.h"

namespace odh::shim {

std::variant<std::unique_ptr<Child>, int> make_command(SpawnOptions options,
                                                       const std::string& folder, DWORD flags) {
  const auto complain = [&](const std::string& text, int status) {
    write_all(options.fds.at(2), "odh: " + text + "\n");
    return status;
  };
  std::string& name = options.argv.at(0);
  const auto program = name.find_first_of("/\\:") == std::string::npos
                           ? find_program(name, Environment(options.env).get("PATH"))
                           : program_at(absolute_path(name, folder));
  if (!program) return complain("cannot run " + printable(name) + ": not found", 127);
  name = *program;
  try {
    return std::make_unique<Child>(options, folder, flags);
  } catch (const Error& error) {
    return complain(error.what(), 126);
  }
}

}  // namespace odh::shim
