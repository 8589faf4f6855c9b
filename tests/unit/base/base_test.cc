#include <gmock/gmock.h>

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

namespace odh {
namespace {

int error_line(std::string_view text) {
  try {
    parse_json(text);
  } catch (const JsonSyntaxError& error) {
    return error.line();
  }
  return 0;
}

TEST(Json, ReadsWhatPeopleType) {
  const Json value =
      parse_json("\xEF\xBB\xBF// c\r\n{\"a\": [\"src/**/*.c\",\n 2,], /* d */\n\"b\": 1.5,}\n// e");
  EXPECT_EQ(value.dump(), R"({"a":["src/**/*.c",2],"b":1.5})");
  EXPECT_EQ(value.at("a").as_array()[1].line(), 3);
  EXPECT_EQ(value.at("b").line(), 4);
}

TEST(Json, ACommentEndsWhereAnEditorEndsIt) {
  EXPECT_EQ(parse_json("[/** a **/ 1, /***/ 2, /*/ \" */ 3, // b\r4 /* c */]").dump(), "[1,2,3,4]");
  EXPECT_EQ(parse_json(R"(["\"/*", "\\", "*/", "//"])").dump(), R"(["\"/*","\\","*/","//"])");
  EXPECT_EQ(error_line("[1/**/2]"), 1);
  EXPECT_EQ(error_line("/*\n*/ 1 /*/"), 2);
}

TEST(Json, NamesTheLineOfAnError) {
  EXPECT_EQ(error_line("{\n\"a\": 1\n\"b\": 2}"), 3);
  EXPECT_EQ(error_line("{\"a\": 1,\n\"a\": 2}"), 2);
  EXPECT_EQ(error_line("{}\n{}"), 2);
  EXPECT_EQ(error_line("{}]"), 1);
  EXPECT_EQ(error_line("{\n\"a\": [1\n"), 2);
  EXPECT_EQ(error_line(std::string(100000, '[')), 1);
}

TEST(Json, WritesHostileTextAsText) {
  EXPECT_EQ(Json("a\"\\\x01\xff").dump(), "\"a\\\"\\\\\\u0001\uFFFD\"");
}

TEST(Text, ShowsControlCharacters) {
  EXPECT_EQ(printable("é\x1b[2J\xff"), "é\\x1b[2J\\xff");
}

TEST(Path, ComparesWholeNames) {
  EXPECT_TRUE(is_within("/a/b", "/a"));
  EXPECT_TRUE(is_within("/a", "/"));
  EXPECT_FALSE(is_within("/ab", "/a"));
  EXPECT_EQ(absolute_path("../../../x/./y//", "/a/b"), "/x/y");
}

}  // namespace
}  // namespace odh
