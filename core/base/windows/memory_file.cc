#include "base/memory_file.h"

#include "base/random.h"
#include "base/text.h"
#include "base/windows/handles.h"

namespace odh {

// It has a name until it is closed, but nobody else can open it.
Fd memory_file(std::string_view content) {
  wchar_t folder[MAX_PATH + 1];
  const DWORD size = ::GetTempPathW(std::size(folder), folder);
  const std::wstring path = std::wstring(folder, size) + widen("odh-" + to_hex(random_bytes(16)));
  Fd file =
      adopt_handle(::CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                                 FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  if (!file) throw_last_error("cannot create " + narrow(path));
  write_all(file.get(), content);
  rewind_file(file.get());
  return file;
}

void rewind_file(int fd) {
  ::SetFilePointer(handle_of(fd), 0, nullptr, FILE_BEGIN);
}

}  // namespace odh
