#include "devcontainer/dockerfile_text.h"
#include "devcontainer/dockerfile_variables.h"
#include "features/install.h"
#include "read_back.h"
#include "scratch.h"

namespace odh::testing {
namespace {

TEST(Quoting, AFeaturesOptionsReachItsScriptAsTheyAre) {
  const Strings texts = awkward_texts(Alphabet::controls);
  Json::Object values;
  std::string script = "#!/bin/sh\nprintf '%s\\0'";
  for (const std::string& text : texts) {
    values.emplace_back("V" + std::to_string(values.size()), text);
    script += " \"$" + values.back().first + "\"";
  }
  const Scratch scratch;
  scratch.write("0/files/install.sh", script);
  const std::string run = scratch.write(
      "0/run.sh", features::install_script({.values = values, .metadata = Json::Object{}}, {}));
  Strings read = read_back({"/bin/sh", run}, "", {"PATH=/usr/bin:/bin"});
  read.at(0).erase(0, read[0].find('\n') + 1);  // It says what it installs.
  EXPECT_EQ(read, texts);
}

TEST(Quoting, AFeaturesVariableIsOneWordOfTheDockerfile) {
  for (std::string text : awkward_texts(Alphabet::printable)) {
    std::erase(text, '$');  // That stays live.
    const Json metadata = Json::Object{{"containerEnv", Json::Object{{"A", text}}}};
    const auto steps =
        devcontainer::instructions_of(features::install_steps({{.metadata = metadata}}), {});
    ASSERT_EQ(steps.size(), 3) << text;
    ASSERT_EQ(steps[0].words.size(), 1) << text;
    ASSERT_EQ(devcontainer::expanded(steps[0].words[0], {}), "A=" + text);
  }
}

}  // namespace
}  // namespace odh::testing
