#include "store/database.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/spawn.h"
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

TEST_F(DatabaseTest, EveryFileIsOwnerOnly) {
  const mode_t mask = ::umask(0);
  Database database(path);
  RunLog(database).start({});
  ::umask(mask);
  for (const char* suffix : {"", "-wal", "-shm", "-writers"}) {
    struct stat info;
    ASSERT_EQ(::stat((path + suffix).c_str(), &info), 0);
    EXPECT_EQ(info.st_mode & 0777, 0600) << suffix;
  }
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

TEST_F(DatabaseTest, TwentyProcessesCreateItAtOnce) {
  Pipe gate = make_pipe();
  std::vector<pid_t> children;
  for (int n = 0; n < 20; ++n) {
    children.push_back(::fork());
    if (children.back() != 0) continue;
    gate.write.reset();
    wait_readable(gate.read.get(), -1);
    [&]() noexcept {
      Database database(path);
      RunLog log(database);
      for (int run = 0; run < 20; ++run) log.finish(log.start({}), {"exited"});
    }();
    ::_exit(0);
  }
  gate.write.reset();
  for (const pid_t child : children) EXPECT_EQ(wait_for(child), 0);
  Database database(path);
  EXPECT_EQ(texts(database, "SELECT count(*) FROM runs WHERE outcome = 'exited'"), Strings{"400"});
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
