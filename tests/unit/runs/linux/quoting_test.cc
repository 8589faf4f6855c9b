#include "runs/quoting.h"

#include "base/environment.h"
#include "read_back.h"
#include "scratch.h"

namespace odh::testing {
namespace {

std::string program(const char* name) {
  return find_program(name, Environment::current().get("PATH")).value();
}

TEST(Quoting, NodeLoadsEachFileOfItsOptions) {
  const Scratch scratch;
  Strings files;
  std::string options;
  for (std::string name : awkward_texts(Alphabet::controls, 100)) {
    std::erase(name, '/');
    files.push_back(scratch.write(std::to_string(files.size()) + name + ".cjs",
                                  R"(require("fs").writeSync(1, __filename + "\0"))"));
    options += " --require " + runs::node_word(files.back());
  }
  EXPECT_EQ(read_back({program("node"), "-e", ""}, "", {"NODE_OPTIONS=" + options}), files);
}

// With a proxy command, ssh itself connects to nothing.
TEST(Quoting, SshGivesItsProxyCommandEachWord) {
  const Scratch scratch;
  // ssh ends when the command's output is closed, which is after the file is written.
  std::string command =
      R"(sh -c 'printf "%%s\0" "$@" >"$0"; exit' )" + runs::ssh_word(scratch.path("words"));
  std::string expected;
  for (const std::string& word : awkward_texts(Alphabet::printable)) {
    command += " " + runs::ssh_word(word);
    expected += word + '\0';
  }
  run_captured({program("ssh"), "-F", "/dev/null", "-o", "ProxyCommand=" + command, "localhost"},
               {"PATH=/usr/bin:/bin"}, 60'000);
  EXPECT_EQ(read_file(scratch.path("words"), 1 << 20), expected);
}

}  // namespace
}  // namespace odh::testing
