#include "environments/mounts.h"

#include <gmock/gmock.h>

#include "environments/start_log.h"

namespace odh::environments {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Strings pins(const Mounts& own, const Strings& sources) {
  Strings found;
  for (const runtimes::Mount& pin : pins_for(own, sources))
    found.push_back(pin.source + ":" + pin.target);
  return found;
}

TEST(Pins, CoverEveryNameOnTheWayToASource) {
  EXPECT_THAT(pins({{"bind", "/p", "/w"}}, {"/p/a/b", "/p", "/pp/c", "/p/a/d"}),
              ElementsAre("/p/a:/w/a", "/p/a/b:/w/a/b", "/p/a/d:/w/a/d"));
}

TEST(Pins, MakeNothingWritableOrVisibleThatWasNot) {
  EXPECT_THAT(pins({{"bind", "/p", "/w", {"readonly"}}}, {"/p/a"}), IsEmpty());
  EXPECT_THAT(pins({{"bind", "/p", "/w"}, {"bind", "/p/a", "/w/a", {"ro"}}}, {"/p/a/b"}),
              IsEmpty());
  EXPECT_THAT(pins({{"bind", "/p", "/w"}, {"tmpfs", "", "/w/a"}}, {"/p/a/b"}), IsEmpty());
}

TEST(HostileText, BecomesWholeHarmlessLines) {
  std::string said;
  {
    const auto progress = for_hostile_text({[&](std::string_view text) { said += text; }});
    for (const char* piece : {"\033[1;3", "1mcaf\xC3", "\xA9\r\n\033]0;x", "\a\rlast"})
      progress.say(piece);
  }
  EXPECT_EQ(said, "caf\xC3\xA9\n" + printable("\033]0;x\a") + "\nlast\n");
}

}  // namespace
}  // namespace odh::environments
