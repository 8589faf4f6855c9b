#include "agents/tool_call.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "base/system.h"

namespace odh::agents {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using enum Access::Kind;

const std::string kTop = kSystem == System::windows ? "C:/top" : "/top";

std::vector<Access> accesses(int version, const std::string& tool, const std::string& args) {
  return accesses_of({tool, "s", "c", parse_json(args)},
                     {version, kTop + "/app/sub", kTop + "/app", kTop + "/home"});
}

TEST(ToolCall, EachVersionHasItsOwnArgumentAndTilde) {
  EXPECT_THAT(accesses(1, "read", R"({"filePath": "~/a", "path": "b"})"),
              ElementsAre(Access{read, kTop + "/app/sub/~/a"}));
  EXPECT_THAT(accesses(2, "edit", R"({"filePath": "b", "path": "~/a"})"),
              ElementsAre(Access{write, kTop + "/home/a"}));
}

TEST(ToolCall, AFileToolWithoutAPathIsRefused) {
  for (const char* args : {"{}", R"({"path": ["a"]})", R"({"path": ""})"}) {
    EXPECT_THROW(accesses(2, "write", args), Error) << args;
  }
  EXPECT_THAT(accesses(2, "shell", "{}"), IsEmpty());
}

TEST(ToolCall, DotsAreJudgedBeforeAndAfterLinks) {
  const std::string path = kTop + "/link/../a";
  EXPECT_THAT(accesses(1, "read", Json(Json::Object{{"filePath", path}}).dump()),
              ElementsAre(Access{read, kTop + "/a"}, Access{read, path}));
}

TEST(ToolCall, ASearchWithoutAPathCoversTheDirectory) {
  const Access here{search, kTop + "/app/sub"};
  EXPECT_THAT(accesses(1, "grep", R"({"pattern": "x"})"), ElementsAre(here));
  EXPECT_THAT(accesses(2, "glob", R"({"path": "undefined"})"), ElementsAre(here));
}

TEST(Patch, NamesEveryFileHoweverItIsSpaced) {
  EXPECT_THAT(paths_in_patch("*** Begin Patch\r\n*** Add File:a\r\n+*** Add File: text\n"
                             "  *** Update File: b c\u00A0\n*** Move to:\u2003d\n"
                             "*** Delete File: e\t\n*** End Patch"),
              ElementsAre("a", "b c", "d", "e"));
}

TEST(Mentions, EndWhereOpenCodeEndsThem) {
  EXPECT_THAT(paths_mentioned_in("see @.env. and @a/b.txt, `@c` or x@y@z @"),
              ElementsAre(".env", "a/b.txt", "c", "y@z", "z"));
}

}  // namespace
}  // namespace odh::agents
