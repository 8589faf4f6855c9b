// libFuzzer's way in. It passes over arguments that start with two dashes, such as --target=NAME.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "target.h"

namespace {
std::string chosen;
}

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const odh::Strings arguments(*argv, *argv + *argc);
  for (const auto& [name, formats] : odh::fuzz::targets) {
    if (odh::contains(arguments, "--target=" + name)) chosen = name;
  }
  if (!chosen.empty()) return 0;
  std::fputs("Give --target=NAME, for a folder in tests/fuzz/inputs.\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return odh::fuzz::run(chosen, {reinterpret_cast<const char*>(data), size}) ? 0 : -1;
}
