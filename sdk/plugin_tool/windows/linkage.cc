#include "plugin_tool/linkage.h"

#include <windows.h>

#include <cstddef>

#include "plugin_tool/file_tables.h"

namespace odh::plugin_tool {

Linkage read_linkage(std::string_view bytes) {
  const std::size_t start = entry_at<IMAGE_DOS_HEADER>(bytes, 0).e_lfanew;
  const auto headers = entry_at<IMAGE_NT_HEADERS>(bytes, start);
  const auto sections = entries<IMAGE_SECTION_HEADER>(
      bytes,
      start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) + headers.FileHeader.SizeOfOptionalHeader,
      headers.FileHeader.NumberOfSections);
  const auto offset_of = [&](DWORD address) -> std::size_t {
    for (const auto& it : sections) {
      const DWORD within = address - it.VirtualAddress;
      if (within < it.SizeOfRawData) return std::size_t{it.PointerToRawData} + within;
    }
    return bytes.size() + 1;
  };

  constexpr WORD kWanted =
      IMAGE_DLLCHARACTERISTICS_DYNAMIC_BASE | IMAGE_DLLCHARACTERISTICS_NX_COMPAT;
  Linkage found{.hardening = "--dynamicbase and --nxcompat",
                .hardened = (headers.OptionalHeader.DllCharacteristics & kWanted) == kWanted};
  const auto table = entry_at<IMAGE_EXPORT_DIRECTORY>(
      bytes,
      offset_of(headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress));
  for (const DWORD name :
       entries<DWORD>(bytes, offset_of(table.AddressOfNames), table.NumberOfNames)) {
    found.exports.push_back(text_at(bytes, offset_of(name)));
  }
  return found;
}

}  // namespace odh::plugin_tool
