#include "store/database.h"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/spawn.h"
#include "scratch.h"
#include "store/run_log.h"

namespace odh::store {
namespace {

TEST(SharedDatabase, EveryFileIsOwnerOnlyWhateverTheUmask) {
  const testing::Scratch scratch;
  const std::string path = scratch.path("state/odh.db");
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

TEST(SharedDatabase, TwentyProcessesCreateItAtOnce) {
  const testing::Scratch scratch;
  const std::string path = scratch.path("state/odh.db");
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
  std::int64_t count = 0;
  Database(path).query("SELECT count(*) FROM runs WHERE outcome = 'exited'", {},
                       [&](const Row& row) { count = row.integer(0); });
  EXPECT_EQ(count, 400);
}

}  // namespace
}  // namespace odh::store
