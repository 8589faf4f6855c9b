#include "hosted/server.h"

#include <algorithm>
#include <cctype>

#include "inside/client.h"

namespace odh::hosted {
namespace {

bool is_plain(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
}

std::string escaped(const std::string& folder) {
  std::string all;
  for (const char letter : folder)
    all += is_plain(letter) || letter == '/' ? std::string(1, letter) : "%" + to_hex({&letter, 1});
  return all;
}

/// A parsed value takes some fifty bytes, and as few as two to send.
void require_few_values(std::string_view json) {
  constexpr std::size_t kMost = 200'000;
  std::size_t count = 0;
  bool in_text = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char letter = json[at];
    if (letter == '\\') ++at;
    if (letter == '"') in_text = !in_text;
    // The parser takes comments, in which a quote would hide the rest from this count.
    if (!in_text && letter == '/') throw Error("OpenCode's answer is not JSON");
    if (!in_text && (letter == ',' || letter == '[' || letter == '{') && ++count > kMost)
      throw Error("OpenCode's answer has too many values");
  }
}

}  // namespace

Server Server::announced(const inside::AgentStatus& status, const std::function<Fd()>& open,
                         const std::string& folder, const std::stop_token& stop) {
  constexpr std::size_t kLongestPassword = 200;
  return {[open, port = status.port, stop] { return inside::dial(open(), "", port, stop); },
          "Basic " + egress::base64("opencode:" + status.password.substr(0, kLongestPassword)),
          folder, stop};
}

std::unique_ptr<Exchange> Server::send(const std::string& path, const Json& body) const {
  const std::string content = body.is_null() ? "" : body.dump();
  Strings lines = {(body.is_null() ? "GET " : "POST ") + path + " HTTP/1.1", "Host: localhost",
                   "Connection: close", "Authorization: " + authorization,
                   "x-opencode-directory: " + escaped(folder)};
  if (!body.is_null()) {
    lines.insert(lines.end(), {"Content-Type: application/json",
                               "Content-Length: " + std::to_string(content.size())});
  }
  return std::make_unique<Exchange>(connect(), join(lines, "\r\n") + "\r\n\r\n" + content,
                                    timeout_ms, stop);
}

Json Server::call(const std::string& path, const Json& body) const {
  return json_of(*send(path, body));
}

Json json_of(Exchange& exchange) {
  constexpr std::size_t kLargest = 4 << 20;
  const std::string reply = exchange.whole_body(kLargest);
  if (exchange.status() / 100 != 2) {
    throw Error("OpenCode answered with status " + std::to_string(exchange.status()) + ": " +
                printable(reply.substr(0, 300)));
  }
  if (!reply.starts_with('{') && !reply.starts_with('[')) return {};
  require_few_values(reply);
  return parse_json(reply);
}

const Json& member(const Json& value, std::string_view dotted_path) {
  static const Json none;
  const Json* at = &value;
  for (const std::string_view key : split(dotted_path, '.')) {
    at = at->find(key);
    if (at == nullptr) return none;
  }
  return *at;
}

const Json::Array& items(const Json& value) {
  static const Json::Array none;
  return value.is_array() ? value.as_array() : none;
}

std::string text(const Json& value) {
  constexpr std::size_t kLongest = 2000;
  if (!value.is_string()) return "";
  const std::string& whole = value.as_string();
  return valid_utf8(whole.substr(0, kLongest)) + (whole.size() > kLongest ? "… (cut short)" : "");
}

double amount(const Json& value) {
  return value.is_number() ? std::clamp(value.as_number(), 0.0, 1e15) : 0;
}

std::string checked_id(const std::string& id) {
  if (id.empty() || id.size() > 100 || !std::ranges::all_of(id, is_plain))
    throw Error("\"" + printable(id.substr(0, 100)) + "\" is not an id of OpenCode's");
  return id;
}

}  // namespace odh::hosted
