#include "store/run_search.h"

#include <gmock/gmock.h>

#include <random>

#include "scratch.h"
#include "store/activity.h"
#include "store/connection.h"
#include "store/run_log.h"
#include "store/run_sieve.h"

namespace odh::store {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;

class RunSearchTest : public ::testing::Test {
 protected:
  FoundRuns search(const RunFilter& filter, std::int64_t limit = 10,
                   std::int64_t before = RunLog::kNewest, std::int64_t budget_ms = 60'000) {
    return search_runs(database.path(), filter, limit, before, budget_ms);
  }
  void add_run_at(std::int64_t time) {
    database.execute(
        "INSERT INTO runs (writer, started_at, command, command_truncated, workspace, backend,"
        " scope) VALUES (0, ?, '', 0, '', '', '')",
        {time});
  }

  testing::Scratch scratch;
  Database database{scratch.path("odh.db")};
  RunLog log{database};
};

TEST_F(RunSearchTest, MatchesTextWorkspaceAndDenials) {
  log.start({{"git", "Status"}, "/w/app"});
  log.deny(log.start({{"curl", "100%"}, "/w/app/sub"}), {{"host", "A.example:443"}});
  log.start({{"echo", "Übung"}, "/w/apple"});
  EXPECT_THAT(search({"GIT status"}).ids, ElementsAre(1));
  EXPECT_THAT(search({"a.EXAMPLE"}).ids, ElementsAre(2));
  EXPECT_THAT(search({"%"}).ids, ElementsAre(2));
  EXPECT_THAT(search({"übung"}).ids, ElementsAre(3));
  EXPECT_THAT(search({"apple"}).ids, ElementsAre(3));
  EXPECT_THAT(search({.workspace = "/w/app"}).ids, ElementsAre(2, 1));
  EXPECT_THAT(search({.denied = true}).ids, ElementsAre(2));
  EXPECT_THAT(search({.text = "git", .denied = true}).ids, IsEmpty());
}

TEST_F(RunSearchTest, PagesFindEachRunOnceHoweverShortTheyAre) {
  std::vector<std::int64_t> wanted;
  for (int n = 0; n < 1700; ++n) {
    const bool rare = n % 250 < 2;
    const std::int64_t id = log.start({{rare ? "rare" : "usual"}});
    if (rare) wanted.insert(wanted.begin(), id);
  }
  for (const std::int64_t limit : {1, 3, 50}) {
    std::vector<std::int64_t> found;
    int pages = 0;
    for (std::optional next = RunLog::kNewest; next; ++pages) {
      const FoundRuns page = search({"rare"}, limit, *next, 0);
      found.insert(found.end(), page.ids.begin(), page.ids.end());
      next = page.next;
    }
    EXPECT_EQ(found, wanted);
    EXPECT_GE(pages, 4);
  }
  EXPECT_FALSE(search({"rare"}, std::ssize(wanted)).next);
}

TEST_F(RunSearchTest, SkipsOnlyTheBlocksThatHoldNoMatch) {
  log.start({{"git", "Übung", "a b"}, "/w/My App/sub"});
  log.deny(log.start({{"curl"}, "/w/My Apple"}), {{"host", "Early.example:443"}});
  while (log.start({{"usual"}, "/w/My Apple"}) < 2 * kRunsPerBlock) continue;
  log.deny(3, {{"host", "Late.example:443"}});

  EXPECT_THAT(search({"IT ÜBUNG A"}).ids, ElementsAre(1));
  EXPECT_THAT(search({"übung git"}).ids, IsEmpty());
  EXPECT_THAT(search({"early.ex"}).ids, ElementsAre(2));
  EXPECT_THAT(search({"late.ex"}).ids, ElementsAre(3));
  EXPECT_THAT(search({"app/SUB"}).ids, ElementsAre(1));
  EXPECT_THAT(search({"git", "/"}).ids, ElementsAre(1));
  EXPECT_THAT(search({.workspace = "/w/My App"}).ids, ElementsAre(1));
  EXPECT_THAT(search({.workspace = "/w/My App/sub"}).ids, ElementsAre(1));

  EXPECT_THAT(search({"usual", "/w/My Apple", true}).ids, ElementsAre(3));

  Connection connection(database.path());
  EXPECT_TRUE(Sifter("git", "", false).lets_through(connection, 0));
  EXPECT_FALSE(Sifter("git", "", false).lets_through(connection, 1));
  EXPECT_FALSE(Sifter("git", "", true).lets_through(connection, 0));
  EXPECT_FALSE(Sifter("curl git", "", false).lets_through(connection, 0));
  EXPECT_FALSE(Sifter("", "/w/My App", false).lets_through(connection, 1));
}

TEST_F(RunSearchTest, ASieveOfAnySizeLetsEverySubstringThrough) {
  std::mt19937 random(1);
  Connection connection(database.path());
  std::int64_t block = 0;
  for (const std::size_t size : {1, 12, 150}) {
    Strings texts;
    std::int64_t id = 0;
    while (id < (block + 1) * kRunsPerBlock) {
      std::string& text = texts.emplace_back(size, ' ');
      for (char& c : text) c = static_cast<char>('a' + random() % 26);
      id = log.start({{text}});
    }
    texts.back() = "too late for its block";
    log.deny(id - 1, {{"read", texts.back()}});
    for (const std::string& text : texts) {
      const std::string part = text.substr(random() % text.size(), 1 + random() % 9);
      ASSERT_TRUE(Sifter(part, "", false).lets_through(connection, block)) << part;
    }
    EXPECT_FALSE(Sifter("0123456789 9876543210", "", false).lets_through(connection, block++));
  }
}

TEST_F(RunSearchTest, ASievesBitsAreThoseOfTheFirstRelease) {
  log.deny(log.start({{"git", "status"}, "/w"}), {{"read", "/a"}});
  make_sieves_before(database, 1);
  std::string bits;
  database.query("SELECT replace(hex(bits), '0', '') FROM sieves WHERE id = 0", {},
                 [&](const Row& row) { bits = row.text(0); });
  EXPECT_EQ(bits, "221188882124212");
}

TEST_F(RunSearchTest, ASieveGoesWithItsRuns) {
  for (const char* word : {"first", "second"}) {
    database.execute("DELETE FROM runs");
    EXPECT_THAT(search({word}), FieldsAre(IsEmpty(), std::nullopt));
    while (log.start({{word}}) < kRunsPerBlock) continue;
    EXPECT_THAT(search({word}, 2, kRunsPerBlock).ids, ElementsAre(511, 510));
  }
}

TEST_F(RunSearchTest, ActivityCountsByWhenARunStarted) {
  constexpr std::int64_t kStep = 2 * kActivitySlotMs;
  for (const std::int64_t time : {kStep - 1, kStep, 2 * kStep - 1, 3 * kStep, 4 * kStep})
    add_run_at(time);
  for (int n = 0; n < 120; ++n) log.deny(2, {{"read", "/a"}});
  database.execute("DELETE FROM runs");
  EXPECT_THAT(activity(database, kStep, kStep, 3),
              ElementsAre(FieldsAre(kStep, 2, 120), FieldsAre(2 * kStep, 0, 0),
                          FieldsAre(3 * kStep, 1, 0)));
}

}  // namespace
}  // namespace odh::store
