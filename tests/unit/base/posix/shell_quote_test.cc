#include "read_back.h"

namespace odh::testing {
namespace {

TEST(ShellQuote, RealShellsReadEachWordBack) {
  const Strings words = awkward_texts(Alphabet::bytes, 3000);
  std::string script = R"(printf '%s\0')";
  for (const std::string& word : words) script += " " + shell_quote(word);
  for (const char* shell : {"/bin/sh", "/bin/bash"}) {
    EXPECT_EQ(read_back({shell}, script), words) << shell;
  }
}

}  // namespace
}  // namespace odh::testing
