#include "review/comparison.h"

#include <gmock/gmock.h>

#include "review/line_diff.h"

namespace odh::review {
namespace {

using namespace ::testing;

Strings summary_of(const Json::Array& items) {
  Strings lines;
  for (const Json& item : items) {
    lines.push_back(item.at("change").as_string() + " " + item.at("value").as_string());
  }
  return lines;
}

TEST(Comparison, GoesItemByItemAgainstTheClosestSet) {
  const Json::Array items =
      compare({{"capAdd", "A"}, {"capAdd", "B"}, {"mounts", "source=new,target=/t"}},
              {{{"privileged", "true"}, {"appPort", "1"}, {"appPort", "2"}},
               {{"capAdd", "A"}, {"capAdd", "C"}, {"mounts", "source=old,target=/t"}}},
              {{{"capAdd", "B"}, "the feature f"}});
  EXPECT_THAT(summary_of(items),
              ElementsAre("same A", "added B", "removed C", "changed source=new,target=/t"));
  EXPECT_EQ(items[3].at("before").as_string(), "source=old,target=/t");
  EXPECT_THAT(describe(items), HasSubstr("  added    capAdd=B  (from the feature f)\n"
                                         "           A container gets a kernel capability"));
  EXPECT_THAT(summary_of(compare({{"capAdd", "A"}}, {})), ElementsAre("added A"));
}

TEST(Comparison, ShowsAFileAsADiffAgainstItsClosestVersion) {
  const Json::Array items = compare({{"compose.file", "./c.yml\n1\n2\n3\n4\n5\nnew\n\n6\n"}},
                                    {{{"compose.file", "./c.yml\nother\n"}},
                                     {{"compose.file", "./c.yml\n1\n2\n3\n4\n5\nold\n\n6\n"}}});
  EXPECT_THAT(summary_of(items), ElementsAre("changed ./c.yml"));
  EXPECT_THAT(items[0].at("diff").as_strings(),
              ElementsAre("...", " 3", " 4", " 5", "-old", "+new", " ", " 6"));
  EXPECT_THAT(compare({{"hostFile", "./a\none\n"}}, {})[0].at("diff").as_strings(),
              ElementsAre("+one"));
}

TEST(Comparison, KeepsTheLinesThatTwoVersionsShare) {
  EXPECT_THAT(line_diff("a\nb\nc\nd\n", "b\nx\nc\ne\n"),
              ElementsAre("-a", " b", "+x", " c", "-d", "+e"));
  EXPECT_THAT(line_diff("a\na\n", "a\n"), ElementsAre(" a", "-a"));
  EXPECT_THAT(line_diff("a\n", "a"), ElementsAre("-a", "+a"));
  std::string before, after;
  for (int line = 0; line < 5000; ++line) {
    before += "old\n";
    after += "new\n";
  }
  EXPECT_THAT(line_diff(before, after), SizeIs(10'000));
}

TEST(Comparison, WritesOutWhatCannotBeSeen) {
  const std::string hidden = "\x1b[2K\r\u200b\u202e\u00a0\u00ad\u3164\ufe0f\U000e0041\u202c\xff";
  const std::string shown =
      "<U+001B>[2K<U+000D><U+200B><U+202E><U+00A0><U+00AD><U+3164><U+FE0F><U+E0041><U+202C><0xFF>";
  const Json::Array items =
      compare({{"hostFile", "./a\n\t" + hidden}, {"initializeCommand", "é日本\n" + hidden}}, {});
  EXPECT_THAT(items[0].at("diff").as_strings(), ElementsAre("+\t" + shown));
  EXPECT_EQ(items[1].at("value").as_string(), "é日本<U+000A>" + shown);
}

}  // namespace
}  // namespace odh::review
