#include "devcontainer/dockerfile.h"

#include <gtest/gtest.h>

#include "refusal.h"

namespace odh::devcontainer {
namespace {

using testing::refusal_of;

std::string base(const std::string& text, const std::string& target = "") {
  return base_image_of(text, {{"GIVEN", "g"}}, target, "D").name;
}

TEST(Dockerfile, FindsTheBaseImage) {
  const std::pair<const char*, const char*> cases[] = {
      {"FROM a:1", "a:1"},
      {"\xEF\xBB\xBF  from --platform=$BUILDPLATFORM \\\r\n# note\r\n\r\n a as b\r\nRUN c\r\n",
       "a"},
      {"# escape=`\nFROM `\n a\nRUN dir c:\\\nFROM b", "b"},
      {"FROM a AS One\nFROM b\nFROM one AS two\nFROM TWO", "a"},
      {"FROM a AS a", "a"},
      {"ARG A=\"x\" B='1'\nARG C=$A:${B}\nFROM $C", "x:1"},
      {"ARG GIVEN=d\nFROM a:$GIVEN", "a:g"},
      {"FROM a${GIVEN}", "a"},
      {"ARG A E=\nFROM ${A:-${E:-r}}${A:+/x}${E+/y}${E-z}", "r/y"},
      {"ARG A=a\nFROM b\nARG A=c\nFROM $A", "a"},
      {"FROM a:$TARGETOS", "a:linux"},
      {"FROM a\nRUN python <<'END'\nfrom b import c\nEND\nCOPY <<-X /x\n\tFROM d\n\tX", "a"},
      {"FROM a\nRUN echo \"<<X\" <<<b\nFROM c", "c"},
      {"FROM a\nRUN echo $((1 << 3))\nFROM c", "c"},
      {"FROM scratch", ""},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(base(text), expected) << text;
  EXPECT_EQ(base("FROM a AS one\nFROM one AS Two\nFROM b", "two"), "a");
}

TEST(Dockerfile, SaysWhereItCannotTell) {
  std::string doubling = "ARG A=aa\n";
  for (int round = 0; round < 99; ++round) doubling += "ARG A=$A$A\n";
  const std::pair<std::string, const char*> cases[] = {
      {"RUN a", "D: "},
      {"\nFROM", "D:2: "},
      {"ARG A\nFROM $A", "D:2: "},
      {"ARG A=ab\nFROM ${A%b}", "D:2: "},
      {doubling + "FROM $A", "D:101: "},
  };
  for (const auto& [text, start] : cases) {
    EXPECT_TRUE(refusal_of([&text = text] { base(text); }).starts_with(start)) << text;
  }
  EXPECT_NE(refusal_of([] { base("FROM a AS b", "c"); }), "");
}

}  // namespace
}  // namespace odh::devcontainer
