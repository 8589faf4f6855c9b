// The program `odh`. It is on the path of every sandboxed command, so it is small and static: it
// does `odh run` and a hooked agent's commands itself, and hands the rest to odh-core.

#include "base/locations.h"
#include "runner/caller.h"
#include "runner/hooked.h"
#include "runner/outcome.h"
#include "runner/run.h"

int main(int count, char** args) {
  using namespace odh;
  try {
    const Strings words(args + 1, args + count);
    auto options = runner::parse_options(words);
    if (!options) options = runner::hooked_options(words);
    if (options) return runner::run(std::move(*options));
    runner::hand_over_to(Install::current().libexec_dir() + "/odh-core" + kProgramSuffix, args);
  } catch (const UsageError& error) {
    runner::say(error.what());
    return 2;
  } catch (const std::exception& error) {
    runner::say(error.what());
    return 1;
  }
}
