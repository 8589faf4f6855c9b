#include "common/http.h"

#include <poll.h>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "common/words.h"

namespace odh::runtime {

namespace http = boost::beast::http;

struct HttpExchange::Parser : http::response_parser<http::string_body> {};

HttpExchange::HttpExchange(Fd socket, const Request& request, int cancel, Broken broken,
                           int patience_ms)
    : socket_(std::move(socket)),
      cancel_(cancel),
      patience_ms_(patience_ms),
      broken_(std::move(broken)),
      parser_(std::make_unique<Parser>()) {
  const std::string content = request.body.is_null() ? "" : json::serialize(request.body);
  write_all(socket_.get(),
            std::string(request.method) + " " + request.path + " HTTP/1.1\r\nHost: localhost\r\n" +
                (request.upgrade.empty() ? "" : "Connection: Upgrade\r\n" + request.upgrade) +
                "Content-Type: " + std::string(request.content_type) +
                "\r\nContent-Length: " + std::to_string(content.size()) + "\r\n\r\n" + content,
            cancel_);
  parser_->body_limit(UINT64_MAX);
  while (!parser_->is_header_done()) {
    if (!advance(patience_ms_)) throw silent();
  }
  upgraded_ = !request.upgrade.empty() && status() < 300;
}

HttpExchange::HttpExchange(HttpExchange&& other) noexcept = default;
HttpExchange::~HttpExchange() = default;

Unavailable HttpExchange::silent() const {
  return broken_("nothing came for " + std::to_string(patience_ms_ / 1000) + " seconds");
}

bool HttpExchange::advance(int ms) {
  boost::system::error_code code;
  const std::size_t used =
      received_.empty() ? 0 : parser_->put(boost::asio::buffer(received_), code);
  received_.erase(0, used);
  if (code && code != http::error::need_more) throw broken_("its answer is not HTTP");
  if (used > 0) return true;
  if (!wait_for(socket(), POLLIN, cancel_, ms)) return false;
  const std::string more = read_some(socket(), cancel_);
  received_ += more;
  if (!more.empty()) return true;
  if (parser_->is_header_done()) parser_->put_eof(code);
  if (parser_->is_done()) return true;
  throw broken_("it closed the connection");
}

unsigned HttpExchange::status() const {
  return parser_->get().result_int();
}

std::string HttpExchange::header(std::string_view name) const {
  return std::string(parser_->get()[name]);
}

std::optional<std::string> HttpExchange::next_within(int ms) {
  if (upgraded_) {
    if (!received_.empty()) return std::exchange(received_, {});
    if (!wait_for(socket(), POLLIN, cancel_, ms)) return std::nullopt;
    return read_some(socket(), cancel_);
  }
  std::string& body = parser_->get().body();
  while (body.empty() && !parser_->is_done()) {
    if (!advance(ms)) return std::nullopt;
  }
  return std::exchange(body, {});
}

std::string HttpExchange::rest() {
  for (std::string whole;;) {
    const auto part = next_within(patience_ms_);
    if (!part) throw silent();
    if (part->empty()) return whole;
    whole += *part;
  }
}

std::string url_encoded(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    encoded += is_made_of({&c, 1}, "._-")
                   ? std::string{c}
                   : std::string{'%', kDigits[byte >> 4], kDigits[byte & 15]};
  }
  return encoded;
}

}  // namespace odh::runtime
