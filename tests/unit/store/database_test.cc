#include "store/database.h"

#include <gmock/gmock.h>

#include <future>

#include "base/error.h"
#include "base/private_file.h"
#include "scratch.h"
#include "store/run_log.h"

namespace odh::store {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class DatabaseTest : public ::testing::Test {
 protected:
  testing::Scratch scratch;
  const std::string path = scratch.path("state/odh.db");
};

Strings texts(Database& database, std::string_view sql) {
  Strings found;
  database.query(sql, {}, [&](const Row& row) { found.push_back(row.text(0)); });
  return found;
}

TEST_F(DatabaseTest, KeepsAnyBytesAndUndoesAFailedTransaction) {
  Database database(path);
  database.execute("CREATE TABLE notes (body TEXT)");
  const std::string odd("a\0'\xff", 4);
  const auto add = [&] { database.insert("INSERT INTO notes VALUES (?)", {odd}); };
  database.transaction(add, Durability::synced);
  EXPECT_THROW(database.transaction([&] {
    add();
    throw Error("stop");
  }),
               Error);
  EXPECT_EQ(texts(database, "SELECT body FROM notes"), Strings{odd});
}

TEST_F(DatabaseTest, RefusesANewerSchemaUntouched) {
  Database(path).execute("PRAGMA user_version = 999");
  const auto content = [&] {
    return *read_file(path, 1 << 20) + *read_file(path + "-wal", 1 << 20);
  };
  const std::string before = content();
  EXPECT_THAT([&] { Database{path}; }, ThrowsMessage<Error>(HasSubstr("a newer odh")));
  EXPECT_EQ(content(), before);
}

TEST_F(DatabaseTest, SaysWhatToDoWithAFileThatIsNoDatabase) {
  scratch.write("state/odh.db", std::string(4096, 'x'));
  EXPECT_THAT([&] { Database{path}; }, ThrowsMessage<Error>(HasSubstr("Move it")));
}

TEST_F(DatabaseTest, EveryFileIsPrivate) {
  Database database(path);
  RunLog(database).start({});
  for (const char* suffix : {"", "-writers", "-setup"})
    EXPECT_TRUE(is_private(path + suffix)) << suffix;
  if (kSystem == System::windows) {
    ASSERT_TRUE(is_private(std::string(parent_of(path))));
    replace_file(path + "-plain", "", 0644);
    if (!is_private(path + "-plain")) GTEST_SKIP() << "files do not inherit access lists here";
  }
  for (const char* suffix : {"-wal", "-shm"}) EXPECT_TRUE(is_private(path + suffix)) << suffix;
}

TEST_F(DatabaseTest, ManyConnectionsCreateItAtOnce) {
  std::vector<std::future<void>> writers;
  while (writers.size() < 8) {
    writers.push_back(std::async(std::launch::async, [&] {
      Database database(path);
      RunLog log(database);
      for (int run = 0; run < 10; ++run) log.finish(log.start({}), {"exited"});
    }));
  }
  for (std::future<void>& writer : writers) writer.get();
  Database database(path);
  EXPECT_EQ(texts(database, "SELECT count(*) FROM runs WHERE outcome = 'exited'"), Strings{"80"});
}

TEST_F(DatabaseTest, ShortLivedWritersKeepTheWriteAheadLogShort) {
  for (int n = 0; n < 500; ++n) {
    Database database(path);
    RunLog log(database);
    log.finish(log.start({}), {"exited"});
  }
  EXPECT_LT(stamp_of(path + "-wal").size, 2U << 20);
}

}  // namespace
}  // namespace odh::store
