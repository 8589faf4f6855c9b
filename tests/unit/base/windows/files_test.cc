#include <gmock/gmock.h>

#include "base/error.h"
#include "base/windows/native_path.h"
#include "scratch.h"
// After windows.h, which it needs.
#include <winioctl.h>

namespace odh {
namespace {

bool make_junction(const std::string& path, const std::string& target) {
  std::wstring name = native::path_of(target);
  name[1] = L'?';
  const auto size = static_cast<wchar_t>(2 * name.size());
  // A REPARSE_DATA_BUFFER: the tag, the length, and the places of the target and of an empty label.
  std::wstring data = {IO_REPARSE_TAG_MOUNT_POINT & 0xffff,
                       IO_REPARSE_TAG_MOUNT_POINT >> 16,
                       static_cast<wchar_t>(size + 12),
                       0,
                       0,
                       size,
                       static_cast<wchar_t>(size + 2),
                       0};
  data += name + std::wstring(2, L'\0');
  make_folders(path);
  const Handle folder = native::open(path, GENERIC_WRITE, FILE_FLAG_OPEN_REPARSE_POINT);
  DWORD returned = 0;
  return ::DeviceIoControl(folder.get(), FSCTL_SET_REPARSE_POINT, data.data(), 2 * data.size(),
                           nullptr, 0, &returned, nullptr) != 0 &&
         file_type(path) != FileType::folder;
}

TEST(WindowsFiles, ResolveToTheSpellingOnTheDisk) {
  const testing::Scratch scratch;
  const std::string file = scratch.write("Long Földer/.env");
  for (const std::string& typed :
       {scratch.path("LONG FÖLDER\\.ENV"), file + "::$DATA", narrow(native::path_of(file))}) {
    EXPECT_EQ(resolve_path(typed).real, file);
    EXPECT_EQ(resolve_path(typed).type, FileType::file);
  }
  EXPECT_EQ(resolve_path(scratch.path("long földer/New")).real, scratch.path("Long Földer/New"));
}

TEST(WindowsFiles, ResolveShortNames) {
  const testing::Scratch scratch;
  const std::string file = scratch.write("A long folder/.env");
  wchar_t name[MAX_PATH] = {};
  ::GetShortPathNameW(widen(file).c_str(), name, MAX_PATH);
  if (narrow(name).find('~') == std::string::npos) GTEST_SKIP() << "no 8.3 names here";
  EXPECT_EQ(resolve_path(narrow(name)).real, file);
}

TEST(WindowsFiles, ResolveJunctions) {
  const testing::Scratch scratch;
  const std::string file = scratch.write("real/file");
  if (!make_junction(scratch.path("way"), scratch.path("real")))
    GTEST_SKIP() << "no junctions here";
  const ResolvedPath resolved = resolve_path(scratch.path("WAY/file"));
  EXPECT_EQ(resolved.real, file);
  EXPECT_EQ(resolved.links, Strings{scratch.path("way")});
  ::RemoveDirectoryW(native::path_of(scratch.path("way")).c_str());
}

TEST(WindowsFiles, KeepBytesAtAnyDepth) {
  const testing::Scratch scratch;
  const std::string name = std::string(200, 'a') + "/" + std::string(200, 'b'),
                    bytes = "a\r\n\x1a\n";
  const std::string file = scratch.write(name, "old");
  const FileStamp before = stamp_of(file);
  replace_file(file, bytes);
  EXPECT_EQ(read_file(file, 5), bytes);
  EXPECT_NE(stamp_of(file), before);
  EXPECT_EQ(list_folder(std::string(parent_of(file))).size(), 1U);
  EXPECT_THROW(read_file(file, 4), Error);
  EXPECT_THROW(read_file(scratch.path(), 4), Error);
  EXPECT_EQ(read_file(scratch.path("no/such"), 4), std::nullopt);
  ::DeleteFileW(native::path_of(file).c_str());
}

}  // namespace
}  // namespace odh
