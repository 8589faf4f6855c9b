#pragma once

#include <gtest/gtest.h>

#include "base/spawn.h"
#include "seeded.h"

namespace odh::testing {

/// The texts that a program prints, each followed by a NUL.
inline Strings read_back(const Strings& argv, const std::string& input, const Strings& env = {}) {
  const Captured run = run_captured(argv, env, 60'000, input);
  EXPECT_EQ(run.status, 0) << run.err;
  Strings texts;
  for (std::size_t at = 0, end; (end = run.out.find('\0', at)) != run.out.npos; at = end + 1) {
    texts.push_back(run.out.substr(at, end - at));
  }
  return texts;
}

/// The texts that a Python expression makes of the bytes in `given`.
inline Strings read_by_python(const std::string& module, const std::string& expression,
                              const std::string& given) {
  return read_back({"/usr/bin/python3", "-Xutf8", "-c",
                    "import sys, " + module + "\ngiven = sys.stdin.buffer.read()\nfor it in " +
                        expression + ": print(it, end='\\0')"},
                   given);
}

}  // namespace odh::testing
