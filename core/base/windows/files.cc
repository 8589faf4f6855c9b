#include "base/files.h"

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/path.h"
#include "base/random.h"
#include "base/windows/native_path.h"
#include "base/windows/owner_only.h"
#include "base/write_error.h"

namespace odh {
namespace {

bool make_folder(const std::string& path) {
  OwnerOnly only;
  if (::CreateDirectoryW(native::path_of(path).c_str(), only.attributes())) return true;
  native::set_errno();
  return errno == EEXIST;
}

/// A reader or a virus scanner that has the old file open holds up the move for a moment.
bool move_over(const std::wstring& from, const std::wstring& to) {
  constexpr int kTries = 20, kPauseMs = 25;
  for (int tried = 0; tried < kTries; ++tried) {
    if (::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) return true;
    native::set_errno();
    if (errno != EACCES && errno != EBUSY) break;
    ::Sleep(kPauseMs);
  }
  return false;
}

std::uint64_t both_halves(DWORD high, DWORD low) {
  return std::uint64_t{high} << 32 | low;
}

}  // namespace

std::optional<std::string> read_file(const std::string& path, std::size_t limit) {
  const auto irregular = [&] {
    return Error("cannot read " + path + ": it is not a regular file. Replace it with one.");
  };
  // To open a pipe is to connect to it.
  if (with_slashes(path).starts_with("//?/")) throw irregular();
  const Handle file = native::open(path, GENERIC_READ);
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (!file) throw_errno("cannot read " + path);
  BY_HANDLE_FILE_INFORMATION info;
  if (::GetFileType(file.get()) != FILE_TYPE_DISK ||
      !::GetFileInformationByHandle(file.get(), &info) ||
      (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    throw irregular();
  }
  std::string content;
  char buffer[16384];
  for (DWORD count = 1; count > 0; content.append(buffer, count)) {
    if (content.size() > limit) {
      throw Error("cannot read " + path + ": it is larger than the limit of " +
                  std::to_string(limit) + " bytes. Shorten it.");
    }
    if (!::ReadFile(file.get(), buffer, sizeof buffer, &count, nullptr)) {
      native::set_errno();
      throw_errno("cannot read " + path);
    }
  }
  return content;
}

void replace_file(const std::string& path, std::string_view content, unsigned mode) {
  const std::wstring temporary = native::path_of(path + kPartMark + to_hex(random_bytes(6)));
  OwnerOnly only;
  const HANDLE file = ::CreateFileW(temporary.c_str(), GENERIC_WRITE, 0,
                                    (mode & 077) == 0 ? only.attributes() : nullptr, CREATE_NEW,
                                    FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) {
    native::set_errno();
    throw_write_error("cannot write", path, errno);
  }
  DWORD count = 0;
  const bool written =
      ::WriteFile(file, content.data(), static_cast<DWORD>(content.size()), &count, nullptr) &&
      count == content.size();
  if (!written) native::set_errno();
  ::CloseHandle(file);
  if (written && move_over(temporary, native::path_of(path))) return;
  ::DeleteFileW(temporary.c_str());
  throw_write_error("cannot write", path, errno);
}

void make_folders(const std::string& path) {
  if (file_type(path) == FileType::folder || make_folder(path)) return;
  const std::string whole = with_slashes(path);
  if (errno == ENOENT && !is_root(whole) && !parent_of(whole).empty()) {
    make_folders(std::string(parent_of(whole)));
    if (make_folder(path)) return;
  }
  throw_errno("cannot create the folder " + path);
}

bool is_executable(const std::string& path) {
  // Any file can be handed to CreateProcess or to a shell, whatever its name.
  return native::open(path, 0) && file_type(path) != FileType::folder;
}

bool can_enter(const std::string& folder) {
  return native::open(folder, FILE_TRAVERSE) != nullptr;
}

bool can_list(const std::string& folder) {
  return native::open(folder, FILE_LIST_DIRECTORY) != nullptr;
}

std::uint64_t link_count(const std::string& path) {
  const Handle file = native::open(path, 0);
  BY_HANDLE_FILE_INFORMATION info;
  return file && ::GetFileInformationByHandle(file.get(), &info) ? info.nNumberOfLinks : 0;
}

FileStamp stamp_of(const std::string& path) {
  constexpr std::int64_t kUnixEpoch = 116'444'736'000'000'000, kTickNs = 100;
  const Handle file = native::open(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION info;
  FILE_BASIC_INFO times;
  if (!file || !::GetFileInformationByHandle(file.get(), &info) ||
      !::GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times)) {
    return {};
  }
  // FAT keeps no time of change.
  const std::int64_t changed =
      times.ChangeTime.QuadPart != 0 ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
  return {info.dwVolumeSerialNumber, both_halves(info.nFileIndexHigh, info.nFileIndexLow),
          both_halves(info.nFileSizeHigh, info.nFileSizeLow),
          std::clamp<std::int64_t>(changed - kUnixEpoch, 0, INT64_MAX / kTickNs) * kTickNs};
}

}  // namespace odh
