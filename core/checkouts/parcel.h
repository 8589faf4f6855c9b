#pragma once

#include <cstdint>
#include <string>

// A folder as a stream, from odh to odh-inside. Each item is the size of its encoding, as four
// bytes, then the encoding, then a file's content. A folder comes before what it holds.
namespace odh::checkouts {

struct ParcelItem {
  enum class Kind : std::uint8_t { end, folder, file, program, link };
  Kind kind = Kind::end;
  std::string path, target;
  std::uint64_t size = 0;

  void fields(auto& visit) { visit(kind, path, target, size); }
};

/// Writes all that `folder` holds to `out`.
void write_parcel(const std::string& folder, int out);

}  // namespace odh::checkouts
