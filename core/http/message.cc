#include "http/message.h"

#include <Poco/Net/HTTPResponse.h>

#include <algorithm>
#include <sstream>

namespace odh::http {

Response json_response(const Json& body, int status) {
  return {status, {{"Content-Type", "application/json"}}, body.dump() + "\n"};
}

Response error_response(int status, const std::string& message) {
  return json_response(Json::Object{{"error", message}}, status);
}

std::string format_head(const Response& response, bool keep_alive) {
  using Poco::Net::HTTPResponse;
  HTTPResponse head(HTTPResponse::HTTP_1_1, static_cast<HTTPResponse::HTTPStatus>(response.status));
  for (const auto& [name, value] : response.headers) {
    if (has_control(value)) throw Error("the reply's " + name + " holds a control character");
    head.set(name, value);
  }
  head.setKeepAlive(keep_alive && !response.detach);
  if (response.status == HTTPResponse::HTTP_SWITCHING_PROTOCOLS) head.set("Connection", "Upgrade");
  if (!response.detach && response.status != HTTPResponse::HTTP_NOT_MODIFIED) {
    head.setContentLength(std::ssize(response.body));
  }
  std::ostringstream text;
  head.write(text);
  return text.str();
}

bool has_control(std::string_view text) {
  return std::ranges::any_of(text,
                             [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; });
}

}  // namespace odh::http
