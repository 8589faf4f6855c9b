#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/denial.h"
#include "base/error.h"
#include "base/spawn.h"
#include "scratch.h"

namespace odh {
namespace {

TEST(Text, QuotingSurvivesTheShell) {
  const std::string word = "a 'b' $c \"d\" \\ \n*";
  EXPECT_EQ(run_captured({"/bin/sh", "-c", "printf %s " + shell_quote(word)}, {}, 9000).out, word);
}

TEST(Files, ResolvesDanglingLinksAndLoops) {
  const testing::Scratch scratch;
  ASSERT_EQ(::symlink("gone/file", scratch.path("link").c_str()), 0);
  ASSERT_EQ(::symlink("loop", scratch.path("loop").c_str()), 0);
  const ResolvedPath resolved = resolve_path(scratch.path("link"));
  EXPECT_EQ(resolved.real, scratch.path("gone/file"));
  EXPECT_EQ(resolved.links, Strings{scratch.path("link")});
  EXPECT_EQ(resolve_path(scratch.path("loop")).type, FileType::missing);
}

TEST(Files, RefusesAFifoAndAnOversizedFile) {
  const testing::Scratch scratch;
  ASSERT_EQ(::mkfifo(scratch.path("fifo").c_str(), 0600), 0);
  EXPECT_THROW(read_file(scratch.path("fifo"), 9), Error);
  EXPECT_THROW(read_file(scratch.write("big", "12345"), 4), Error);
  EXPECT_EQ(read_file(scratch.path("big"), 5), "12345");
}

TEST(Spawn, EndsAProgramAtItsTimeout) {
  const Captured result = run_captured({"/bin/sh", "-c", "cat; exec sleep 60"}, {}, 500, "in");
  EXPECT_TRUE(result.timed_out);
  EXPECT_EQ(result.out, "in");
  EXPECT_THROW(spawn({{"/no/such/program"}}), SystemError);
}

struct Sample {
  static constexpr std::uint32_t kType = 7;
  std::vector<Denial> denials;
  void fields(auto& visit) { visit(denials); }
};

TEST(Channel, CarriesBytesAndDescriptorsOverALongPath) {
  const testing::Scratch scratch;
  const std::string path = scratch.write(std::string(200, 'x') + "/socket");
  const Fd listener = listen_unix(path);
  const Channel client(connect_unix(path)), server(accept_unix(listener.get()));
  const Pipe pipe = make_pipe();
  const Sample sent{{{"write", std::string("\xff\0", 2), "", "r"}}};
  ASSERT_TRUE(client.send(sent, {pipe.write.get()}));
  const Message got = server.receive().value();
  EXPECT_EQ(got.as<Sample>().denials, sent.denials);
  write_all(got.fds.at(0).get(), "x");
  EXPECT_EQ(read_up_to(pipe.read.get(), 1), "x");
}

}  // namespace
}  // namespace odh
