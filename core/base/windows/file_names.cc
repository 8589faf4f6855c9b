#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "base/spelling.h"
#include "base/windows/native_path.h"
// After windows.h, which it needs.
#include <winioctl.h>

namespace odh {
namespace {

constexpr DWORD kLongestPath = 32768;

FileType type_of(DWORD attributes, DWORD tag) {
  // Other reparse points, such as OneDrive's, hold the file itself.
  if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(tag)) {
    return FileType::link;
  }
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileType::folder : FileType::file;
}

/// What the folder's listing says of one name, which may be an 8.3 one.
std::optional<WIN32_FIND_DATAW> listed(const std::string& path) {
  if (name_of(path).find_first_of("*?<>\"") != std::string_view::npos) return std::nullopt;
  WIN32_FIND_DATAW entry;
  const HANDLE search = ::FindFirstFileW(native::path_of(path).c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return std::nullopt;
  ::FindClose(search);
  return entry;
}

std::string final_path(const std::string& path) {
  const Handle file = native::open(path, 0, FILE_FLAG_OPEN_REPARSE_POINT);
  std::wstring name(kLongestPath, L'\0');
  const DWORD size =
      file ? ::GetFinalPathNameByHandleW(file.get(), name.data(), kLongestPath, 0) : 0;
  if (size == 0 || size >= kLongestPath) return path;
  return plain_spelling(narrow({name.data(), size}));
}

}  // namespace

FileType file_type(const std::string& path) {
  const DWORD attributes = ::GetFileAttributesW(native::path_of(path).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    native::set_errno();
    return FileType::missing;
  }
  if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) return type_of(attributes, 0);
  const auto entry = listed(path);
  return entry ? type_of(attributes, entry->dwReserved0) : FileType::link;
}

std::optional<std::string> read_link(const std::string& path) {
  // The start of REPARSE_DATA_BUFFER, which only the driver kit declares.
  struct Header {
    DWORD tag;
    WORD length, reserved, target_offset, target_size, shown_offset, shown_size;
  } header{};
  const Handle link = native::open(path, 0, FILE_FLAG_OPEN_REPARSE_POINT);
  std::string bytes(MAXIMUM_REPARSE_DATA_BUFFER_SIZE, '\0');
  DWORD size = 0;
  if (!link || !::DeviceIoControl(link.get(), FSCTL_GET_REPARSE_POINT, nullptr, 0, bytes.data(),
                                  static_cast<DWORD>(bytes.size()), &size, nullptr)) {
    return std::nullopt;
  }
  std::memcpy(&header, bytes.data(), sizeof header);
  const bool symbolic = header.tag == IO_REPARSE_TAG_SYMLINK;
  const std::size_t start = sizeof header + (symbolic ? sizeof(ULONG) : 0) + header.target_offset;
  if ((!symbolic && header.tag != IO_REPARSE_TAG_MOUNT_POINT) ||
      start + header.target_size > size) {
    return std::nullopt;
  }
  std::wstring target(header.target_size / sizeof(wchar_t), L'\0');
  std::memcpy(target.data(), bytes.data() + start, target.size() * sizeof(wchar_t));
  return with_slashes(narrow(target));
}

std::vector<FolderEntry> list_folder(const std::string& path) {
  std::vector<FolderEntry> entries;
  WIN32_FIND_DATAW entry;
  const HANDLE search =
      ::FindFirstFileExW(native::path_of(join_path(path, "*")).c_str(), FindExInfoBasic, &entry,
                         FindExSearchNameMatch, nullptr, FIND_FIRST_EX_LARGE_FETCH);
  if (search == INVALID_HANDLE_VALUE) return entries;
  do {
    std::string name = narrow(entry.cFileName);
    if (name == "." || name == "..") continue;
    entries.push_back({std::move(name), type_of(entry.dwFileAttributes, entry.dwReserved0)});
  } while (::FindNextFileW(search, &entry));
  ::FindClose(search);
  return entries;
}

std::string spelled_on_disk(const std::string& path) {
  const auto entry = is_root(path) ? std::nullopt : listed(path);
  return entry ? join_path(parent_of(path), narrow(entry->cFileName)) : final_path(path);
}

std::string own_program() {
  std::wstring name(kLongestPath, L'\0');
  name.resize(::GetModuleFileNameW(nullptr, name.data(), kLongestPath));
  if (name.empty()) throw Error("cannot find odh's own programs. Install odh again.");
  return resolve_path(narrow(name)).real;
}

}  // namespace odh
