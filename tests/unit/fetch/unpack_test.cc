#include "fetch/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>

#include "refusal.h"
#include "scratch.h"

namespace odh::fetch {
namespace {

using ::testing::HasSubstr;
using testing::refusal_of;

struct Member {
  const char* path;
  unsigned type = AE_IFREG;
  const char* target = nullptr;  ///< Of a link; for a file, of a hard link.
  std::string content;
};

std::string archive_of(const std::vector<Member>& members) {
  std::string bytes(4 << 20, '\0');
  std::size_t used = 0;
  archive* const writer = archive_write_new();
  archive_write_set_format_pax_restricted(writer);
  archive_write_add_filter_gzip(writer);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const Member& member : members) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, member.path);
    archive_entry_set_mode(entry, member.type | 06777);
    archive_entry_set_size(entry, std::ssize(member.content));
    if (member.type == AE_IFLNK) archive_entry_set_symlink(entry, member.target);
    if (member.type == AE_IFREG && member.target) archive_entry_set_hardlink(entry, member.target);
    archive_write_header(writer, entry);
    archive_write_data(writer, member.content.data(), member.content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

TEST(Unpack, WritesFilesAndLinksThatStayInside) {
  const testing::Scratch scratch;
  unpack(archive_of({{"./", AE_IFDIR},
                     {"./a/b", AE_IFREG, nullptr, "text"},
                     {"c/link", AE_IFLNK, "../a/b"},
                     {"hard", AE_IFREG, "./a/b"}}))
      .write(scratch.path());
  EXPECT_EQ(read_file(scratch.path("c/link"), 9), "text");
  EXPECT_EQ(read_file(scratch.path("hard"), 9), "text");
  EXPECT_EQ(std::filesystem::status(scratch.path("a/b")).permissions(),
            std::filesystem::perms(0644));
}

TEST(Unpack, RefusesWhatCouldLeadOutside) {
  const std::vector<Member> cases[] = {
      {{"../a"}},
      {{"a/../../b"}},
      {{"/a"}},
      {{"a", AE_IFLNK, "/b"}},
      {{"a/b", AE_IFLNK, "../../c"}},
      {{"a", AE_IFLNK, "."}, {"b", AE_IFLNK, "a/.."}},
      {{"a", AE_IFLNK, "."}, {"a/b", AE_IFLNK, ".."}},
      {{"a/b", AE_IFLNK, ".."}, {"a", AE_IFLNK, "."}},
      {{"a/b", AE_IFLNK, ".."}, {"c", AE_IFREG, "a/b"}},
      {{"a", AE_IFREG, "../b"}},
      {{"a", AE_IFIFO}},
  };
  for (const auto& members : cases) {
    EXPECT_THAT(refusal_of([&] { unpack(archive_of(members)); }), HasSubstr("its entry"))
        << members.back().path;
  }
}

TEST(Unpack, RefusesWhatIsTooLargeOrDamaged) {
  std::vector<Member> members = {{"a", AE_IFREG, nullptr, std::string(1 << 20, 'a')}};
  const std::string whole = archive_of(members);
  members.resize(2 + (features::Tree::kMostBytes >> 20), {"b", AE_IFREG, "a"});
  EXPECT_THAT(refusal_of([&] { unpack(archive_of(members)); }), HasSubstr("over the limit"));
  EXPECT_THAT(refusal_of([&] { unpack(whole.substr(0, 500)); }), HasSubstr("not a whole tar"));
  EXPECT_THAT(refusal_of([] { unpack("<html>"); }), HasSubstr("not a whole tar"));
}

}  // namespace
}  // namespace odh::fetch
