#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "plugin_tool/check.h"

// Reads the tables of a library's file, which may be damaged.
namespace odh::plugin_tool {

inline std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t size) {
  expect(offset <= bytes.size() && size <= bytes.size() - offset,
         "its tables point outside the file. Rebuild it.");
  return bytes.substr(offset, size);
}

template <class Entry>
std::vector<Entry> entries(std::string_view bytes, std::size_t offset, std::size_t count) {
  const std::string_view table = slice(bytes, offset, count * sizeof(Entry));
  std::vector<Entry> found(count);
  if (count > 0) std::memcpy(found.data(), table.data(), table.size());
  return found;
}

template <class Entry>
Entry entry_at(std::string_view bytes, std::size_t offset) {
  return entries<Entry>(bytes, offset, 1).front();
}

inline std::string text_at(std::string_view bytes, std::size_t offset) {
  const std::string_view rest = slice(bytes, offset, bytes.size() - offset);
  return std::string(rest.substr(0, rest.find('\0')));
}

}  // namespace odh::plugin_tool
