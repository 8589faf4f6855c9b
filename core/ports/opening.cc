#include "ports/opening.h"

#include <algorithm>

#include "base/text.h"
#include "base/wire.h"
#include "egress/failure.h"
#include "egress/http_head.h"
#include "http/message.h"

namespace odh::ports {
namespace {

constexpr std::string_view kVersion = " HTTP/1.";

/// What follows a length of `size` bytes.
wire::Reader take_sized(wire::Reader& from, std::size_t size) {
  std::size_t length = 0;
  for (const unsigned char byte : from.take(size)) length = length << 8 | byte;
  return {from.take(length)};
}

/// Throws Error if it has none. RFC 8446, 4.1.2, and RFC 6066, 3.
std::string_view server_name(wire::Reader record) {
  constexpr std::size_t kVersionAndRandom = 34;
  record.take(1);
  wire::Reader hello = take_sized(record, 3);
  hello.take(kVersionAndRandom);
  for (const std::size_t size : {1, 2, 1}) take_sized(hello, size);
  for (wire::Reader extensions = take_sized(hello, 2);;) {
    const bool is_name = extensions.take(2) == std::string_view("\0\0", 2);
    wire::Reader extension = take_sized(extensions, 2);
    if (!is_name) continue;
    extension.take(3);
    return take_sized(extension, 2).bytes;
  }
}

}  // namespace

FirstLine::Kind FirstLine::judge(std::string_view more) {
  if (line_.empty()) more.remove_prefix(std::min(more.find_first_not_of("\r\n"), more.size()));
  const std::size_t end = more.find('\n');
  std::string line = line_ + std::string(more.substr(0, end));
  const std::string_view text(line.data(), line.size() - (line.ends_with('\r') ? 1 : 0));
  if (http::has_control(text.substr(line_.empty() ? 0 : line_.size() - 1))) return Kind::other;
  if (end != std::string_view::npos) {
    return text.substr(0, text.size() - 1).ends_with(kVersion) ? Kind::http : Kind::other;
  }
  if (line.size() > egress::kMaxHeadBytes) {
    line.erase(0, line.size() - 2 * kVersion.size());
    cut_ = true;
  }
  line_ = std::move(line);
  return Kind::unknown;
}

std::string FirstLine::so_far() const {
  if (cut_) throw egress::Failure(egress::Failure::Kind::too_large, "the address is too long");
  return line_;
}

bool names_foreign_server(std::string_view record) try {
  std::string name = "." + to_lower(server_name({record}));
  if (name.ends_with('.')) name.pop_back();
  return !name.empty() &&
         (!name.ends_with(".localhost") || name.ends_with("." + std::string(kTlsName)));
} catch (const Error&) {
  return false;
}

}  // namespace odh::ports
