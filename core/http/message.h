#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/fd.h"
#include "base/json.h"
#include "base/text.h"

namespace odh::http {

using Fields = std::map<std::string, std::string>;

struct Request {
  std::string method;
  Strings path;    ///< Decoded segments. None is empty, "." or "..", or holds a slash.
  Fields query;    ///< Decoded.
  Fields headers;  ///< Names are in lower case. Values hold no control character but tab.
  std::size_t content_length = 0;
  std::string body;
  bool keep_alive = false;
  std::uint16_t peer_port = 0;
};

struct Response {
  int status = 200;
  Fields headers;
  std::string body;
  /// If set, takes over the connection in place of a body, and must send `head` first.
  std::function<void(Fd socket, std::string head)> detach;
};

using Handler = std::function<Response(const Request&)>;

/// Is offered each connection once the head of a request has come, before that is parsed or its
/// body read. `received` starts with the head. It takes the connection by moving from `socket`, and
/// must not block.
using Diversion = std::function<void(std::string_view host, Fd& socket, std::string_view received)>;

/// Ends a request with this status and {"error": message}.
class Refusal : public Error {
 public:
  Refusal(int status, const std::string& message) : Error(message), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

Response json_response(const Json& body, int status = 200);
Response error_response(int status, const std::string& message);

/// The status line and headers. Throws Error if a header holds a control character.
std::string format_head(const Response& response, bool keep_alive);

/// Whether `text` has a control character other than tab.
bool has_control(std::string_view text);

}  // namespace odh::http
