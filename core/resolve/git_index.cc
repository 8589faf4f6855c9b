#include "resolve/git_index.h"

#include <boost/endian/conversion.hpp>
#include <string>

namespace odh::resolve {
namespace {

std::uint32_t word(std::string_view bytes, std::size_t number) {
  return boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(bytes.data()) +
                                     4 * number);
}

/// Version 4 starts a name with how many bytes to drop from the end of the name before it.
std::size_t take_drop_count(std::string_view& bytes) {
  constexpr std::size_t kLongestPath = 4096;
  std::size_t count = 0;
  while (!bytes.empty() && count <= kLongestPath) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    count += byte & 0x7f;
    if (byte < 0x80) break;
    count = (count + 1) << 7;
  }
  return count;
}

}  // namespace

void read_git_index(std::string_view bytes, std::size_t id_size,
                    const std::function<void(const IndexEntry&)>& visit) {
  constexpr std::size_t kHeader = 12, kNumbers = 40, kFlags = 2;
  if (bytes.size() < kHeader || !bytes.starts_with("DIRC")) return;
  const std::uint32_t version = word(bytes, 1), count = word(bytes, 2);
  if (version < 2 || version > 4) return;
  bytes.remove_prefix(kHeader);
  std::string path;
  for (std::uint32_t n = 0; n < count && bytes.size() > kNumbers + id_size + 2 * kFlags; ++n) {
    const std::string_view entry = bytes;
    const bool extended = (entry[kNumbers + id_size] & 0x40) != 0;
    const std::size_t fixed = kNumbers + id_size + (extended ? 2 : 1) * kFlags;
    bytes.remove_prefix(fixed);
    const std::size_t dropped = version == 4 ? take_drop_count(bytes) : path.size();
    const std::size_t length = bytes.find('\0');
    if (dropped > path.size() || length == std::string_view::npos) return;
    path.replace(path.size() - dropped, dropped, bytes.substr(0, length));
    visit({path, entry.substr(kNumbers, id_size), word(entry, 2), word(entry, 3), word(entry, 6),
           word(entry, 9)});
    const std::size_t padded = version == 4 ? length + 1 : (fixed + length + 8) / 8 * 8 - fixed;
    bytes.remove_prefix(std::min(padded, bytes.size()));
  }
}

}  // namespace odh::resolve
