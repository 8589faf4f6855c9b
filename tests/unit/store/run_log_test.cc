#include "store/run_log.h"

#include <gmock/gmock.h>

#include "scratch.h"
#include "store/database.h"
#include "store/run_follower.h"

namespace odh::store {
namespace {

using ::testing::ElementsAre;

class RunLogTest : public ::testing::Test {
 protected:
  EventBus::Subscription listen() {
    return {events, [this](std::string_view topic, const Json& data) {
              heard.push_back(topic == "run" ? data.at("outcome").as_string() : std::string(topic));
            }};
  }

  testing::Scratch scratch;
  Database database{scratch.path("odh.db")};
  EventBus events;
  RunLog log{database, &events};
  Strings heard;
  const LoggedDenial denial{{"host", "a.example:443", "domains", "List it."}};
};

TEST_F(RunLogTest, RecordsARun) {
  const auto id = log.start({{"printf", "a b", ""}, "/w", "native", "dev"});
  EXPECT_TRUE(log.find(id)->running());
  EXPECT_FALSE(log.find(id)->status);
  log.deny(id, denial);
  log.finish(id, {"exited", 3, 12});
  const RunRecord run = *log.find(id);
  EXPECT_THAT(run.command, ElementsAre("printf", "a b", ""));
  EXPECT_FALSE(run.command_truncated);
  EXPECT_EQ(run.status, 3);
  EXPECT_EQ(run.duration_ms, 12);
  EXPECT_THAT(run.denials, ElementsAre(denial));
  EXPECT_FALSE(log.find(id + 1));
}

TEST_F(RunLogTest, BoundsTextAndDenials) {
  const std::string huge(100'000, 'x');
  const auto id = log.start({{"sh", huge, huge}, huge});
  for (int n = 0; n < 150; ++n) log.deny(id, {{"write", huge}});
  const RunRecord run = *log.find(id);
  EXPECT_TRUE(run.command_truncated);
  EXPECT_EQ(join(run.command, " ").size(), RunLog::kMaxCommandBytes);
  EXPECT_EQ(run.workspace.size(), RunLog::kMaxTextBytes);
  EXPECT_EQ(run.denial_count, 150);
  ASSERT_EQ(run.denials.size(), RunLog::kMaxDenialsPerRun);
  EXPECT_EQ(run.denials[0].target.size(), RunLog::kMaxTextBytes);
}

TEST_F(RunLogTest, DropsTheOldestRuns) {
  const auto first = log.start({});
  log.deny(first, denial);
  const std::int64_t kept = 200;
  for (const std::int64_t id : {kept, RunLog::kMaxRuns - 100})
    database.execute("UPDATE runs SET id = ? WHERE id = ?", {id, log.start({})});
  for (int n = 0; n < 200; ++n) log.start({});
  EXPECT_EQ(log.list(1000).back().id, kept);
  log.deny(first, denial);
  log.finish(first, {"exited"});
  EXPECT_FALSE(log.find(first));
}

TEST_F(RunLogTest, ARunIsLostOnceItsWriterHasGone) {
  auto other = std::make_optional<RunLog>(database);
  const auto id = other->start({});
  EXPECT_EQ(log.find(id)->outcome, "running");
  other.reset();
  EXPECT_EQ(log.find(id)->outcome, "lost");
}

TEST_F(RunLogTest, PublishesOnlyWhileSomeoneListens) {
  {
    const auto subscription = listen();
    const auto id = log.start({});
    log.deny(id, denial);
    log.finish(id, {"timeout"});
  }
  EXPECT_THAT(heard, ElementsAre("running", "denial", "timeout"));
  events.publish("run", []() -> Json { throw Error("described for nobody"); });
}

TEST_F(RunLogTest, FollowsOtherWriters) {
  auto other = std::make_optional<RunLog>(database);
  other->finish(other->start({}), {"limit"});
  const auto earlier = other->start({});
  RunFollower follower(log, events);
  log.start({});
  const auto subscription = listen();

  other->finish(earlier, {"exited"});
  other->start({});
  follower.poll();
  follower.poll();
  other.reset();
  follower.poll();
  EXPECT_THAT(heard, ElementsAre("exited", "running", "lost"));
}

}  // namespace
}  // namespace odh::store
