#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/fd.h"

// What each system's loader and file format need.
namespace odh::plugin_host {

/// A file that holds `bytes`, that nobody else can change, and that the loader can open at `path`.
struct LibraryCopy {
  explicit LibraryCopy(std::string_view bytes);
  ~LibraryCopy();

  Fd held;  ///< Must stay open while the library is loaded.
  std::string path;
};

/// Bind everything at once, share no symbol, and never search the working folder.
unsigned loader_flags();

/// The least size that the headers ask of the file; nothing if it is of another format.
std::optional<std::uint64_t> declared_size(std::string_view bytes);

/// Whether `bytes` start with `magic`, as far as they go.
inline bool may_start_with(std::string_view bytes, std::string_view magic) {
  return magic.starts_with(bytes.substr(0, magic.size()));
}

/// The struct at `offset`, with zeros for whatever lies past the end.
template <class Header>
Header header_at(std::string_view bytes, std::size_t offset) {
  Header header{};
  if (offset < bytes.size()) bytes.copy(reinterpret_cast<char*>(&header), sizeof header, offset);
  return header;
}

}  // namespace odh::plugin_host
