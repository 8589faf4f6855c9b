#include "plugin_host/library_file.h"

#include <algorithm>
#include <filesystem>

#include "base/clock.h"
#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "base/random.h"
#include "base/windows/handles.h"
#include "base/windows/native_path.h"

namespace odh::plugin_host {
namespace {

/// A loaded file cannot be deleted, so each process removes the copies of those that have ended.
/// A new one may be about to be loaded.
void remove_old_copies(const std::string& folder) {
  constexpr std::int64_t kNewMs = 60'000, kNsPerMs = 1'000'000;
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string path = join_path(folder, entry.name);
    if (unix_time_ms() - stamp_of(path).changed_ns / kNsPerMs > kNewMs) {
      ::DeleteFileW(native::path_of(path).c_str());
    }
  }
}

}  // namespace

LibraryCopy::LibraryCopy(std::string_view bytes) {
  const std::string folder =
      absolute_path("odh-plugins", with_slashes(std::filesystem::temp_directory_path().string()));
  make_folders(folder);
  remove_old_copies(folder);
  path = join_path(folder, to_hex(random_bytes(8)) + ".dll");
  replace_file(path, bytes);
  // While this is open, nobody can write, rename or delete the file.
  held = adopt_handle(::CreateFileW(native::path_of(path).c_str(), GENERIC_READ, FILE_SHARE_READ,
                                    nullptr, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
  if (!held) throw_last_error("cannot open " + path);
  if (read_up_to(held.get(), bytes.size() + 1) != bytes) {
    throw SystemError("another program changed " + path, EBUSY);
  }
  std::ranges::replace(path, '/', '\\');
}

LibraryCopy::~LibraryCopy() {
  if (!held) return;
  held.reset();
  ::DeleteFileW(native::path_of(path).c_str());
}

unsigned loader_flags() {
  return LOAD_LIBRARY_SEARCH_APPLICATION_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32;
}

std::optional<std::uint64_t> declared_size(std::string_view bytes) {
  if (!may_start_with(bytes, "MZ")) return std::nullopt;
  const std::uint64_t start = static_cast<DWORD>(header_at<IMAGE_DOS_HEADER>(bytes, 0).e_lfanew);
  const auto headers = header_at<IMAGE_NT_HEADERS>(bytes, start);
  if (bytes.size() < start + sizeof headers) return start + sizeof headers;
  const IMAGE_FILE_HEADER& file = headers.FileHeader;
  std::uint64_t at = start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) + file.SizeOfOptionalHeader;
  std::uint64_t size = at + file.NumberOfSections * sizeof(IMAGE_SECTION_HEADER);
  for (WORD n = 0; n < file.NumberOfSections; ++n, at += sizeof(IMAGE_SECTION_HEADER)) {
    const auto section = header_at<IMAGE_SECTION_HEADER>(bytes, at);
    size = std::max(size, std::uint64_t{section.PointerToRawData} + section.SizeOfRawData);
  }
  if (file.PointerToSymbolTable == 0) return size;
  // Symbols come last, and then their names, which start with their own size.
  const std::uint64_t names =
      file.PointerToSymbolTable + std::uint64_t{file.NumberOfSymbols} * IMAGE_SIZEOF_SYMBOL;
  return std::max(size, names + header_at<DWORD>(bytes, names));
}

}  // namespace odh::plugin_host
