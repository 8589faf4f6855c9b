#include <gtest/gtest.h>

#include "nodes/load.h"

namespace odh::nodes {
namespace {

TEST(NewNode, IsNamedAfterItsHost) {
  EXPECT_EQ(new_node("big", "").name, "big");
  EXPECT_EQ(new_node("me@corp.test@Build.example.com", "").name, "build.example.com");
  EXPECT_EQ(new_node("ssh://me@10.0.0.5:2222", "").name, "10.0.0.5");
  EXPECT_EQ(new_node("fe80::1%eth0", "six").name, "six");
}

TEST(NewNode, HasADestinationThatIsNeitherAFlagNorShell) {
  for (const char* text : {"", "-V", "me@-V", "ssh://-V", "a b", "a;b", "$(a)", "`a`", "a\n"})
    EXPECT_THROW(new_node(text, "name"), UsageError) << text;
}

TEST(NewNode, HasAPlainName) {
  for (const char* text : {"local", "Auto", "-a", "..", "a/b", "a,b", "a b"})
    EXPECT_THROW(new_node("host", text), UsageError) << text;
  EXPECT_THROW(new_node("local", ""), UsageError);
  EXPECT_THROW(new_node("host", std::string(64, 'a')), UsageError);
}

TEST(Lightest, SpreadsVariantsByCpusAndLoad) {
  const std::map<std::string, Load> loads{
      {"big", {.cpus = 8}}, {"busy", {.cpus = 8, .load = 20}}, {"local", {.cpus = 2}}};
  Placed placed;
  for (int variant = 0; variant < 10; ++variant) ++placed[lightest(loads, placed)];
  EXPECT_EQ(placed, (Placed{{"big", 8}, {"local", 2}}));
}

}  // namespace
}  // namespace odh::nodes
