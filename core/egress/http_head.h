#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace odh::egress {

constexpr std::size_t kMaxHeadBytes = 64 << 10;
constexpr std::string_view kEndOfHead = "\r\n\r\n";

/// The start line and fields of an HTTP/1 message.
struct HttpHead {
  enum class Body { none, sized, chunked, until_close };

  std::string method, target;  ///< Of a request.
  int status = 0;              ///< Of a response.
  std::string reason;
  bool http_1_1 = true;
  std::vector<std::pair<std::string, std::string>> fields;

  Body body = Body::none;
  std::uint64_t body_size = 0;
  bool keep_alive = false;
  bool upgrade = false;
};

/// These take a whole head, and throw Failure unless it is well formed and leaves no doubt about
/// where its body ends.
HttpHead parse_request_head(std::string_view text);
HttpHead parse_response_head(std::string_view text, std::string_view request_method);

/// The size in a chunk's first line, which ends in CRLF. Throws Failure.
std::uint64_t parse_chunk_size(std::string_view line);

std::string base64(std::string_view bytes);

}  // namespace odh::egress
