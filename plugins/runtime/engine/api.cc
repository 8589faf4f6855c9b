#include "engine/api.h"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "common/words.h"

namespace odh::runtime {

namespace http = boost::beast::http;

struct Exchange::Parser : http::response_parser<http::string_body> {};

Exchange::Exchange(const Engine& engine, std::string_view method, const std::string& path,
                   const json::value& body, Mode mode)
    : engine_(engine),
      cancel_(mode == Mode::to_the_end ? -1 : engine.cancel_fd()),
      link_(engine.connect()),
      parser_(std::make_unique<Parser>()) {
  const bool upgrade = mode == Mode::upgrade;
  const std::string content = body.is_null() ? "" : json::serialize(body);
  // A path without a version means the engine's own, so that none is too old or too new for it.
  write_all(socket(),
            std::string(method) + " " + path + " HTTP/1.1\r\nHost: engine\r\n" +
                (upgrade ? "Connection: Upgrade\r\nUpgrade: tcp\r\n" : "") +
                "Content-Type: application/json\r\nContent-Length: " +
                std::to_string(content.size()) + "\r\n\r\n" + content,
            cancel_);
  parser_->body_limit(UINT64_MAX);
  while (!parser_->is_header_done()) advance();
  upgraded_ = upgrade && status() < 300;
}

Exchange::~Exchange() = default;

void Exchange::advance() {
  boost::system::error_code code;
  const std::size_t used =
      received_.empty() ? 0 : parser_->put(boost::asio::buffer(received_), code);
  received_.erase(0, used);
  if (code && code != http::error::need_more) throw engine_.unreachable("its answer is not HTTP");
  if (used > 0) return;
  const std::string more = read_some(socket(), cancel_);
  received_ += more;
  if (!more.empty()) return;
  if (parser_->is_header_done()) parser_->put_eof(code);
  if (parser_->is_done()) return;
  const std::string said =
      link_.complaints
          ? last_lines(read_text("/proc/self/fd/" + std::to_string(link_.complaints.get())))
          : "";
  throw engine_.unreachable(said.empty() ? "it closed the connection" : said);
}

unsigned Exchange::status() const {
  return parser_->get().result_int();
}

std::string Exchange::header(std::string_view name) const {
  return std::string(parser_->get()[name]);
}

Exchange& Exchange::expect(const std::string& task) {
  if (status() < 400) return *this;
  const std::string body = rest();
  json::error_code code;
  const json::value parsed = json::parse(body, code);
  throw std::runtime_error("cannot " + task + ": " +
                           (parsed.is_object() ? text_of(parsed, "message") : last_lines(body)));
}

std::string Exchange::next() {
  if (upgraded_) {
    return received_.empty() ? read_some(socket(), cancel_) : std::exchange(received_, {});
  }
  std::string& body = parser_->get().body();
  while (body.empty() && !parser_->is_done()) advance();
  return std::exchange(body, {});
}

std::string Exchange::rest() {
  std::string whole;
  for (std::string part; !(part = next()).empty();) whole += part;
  return whole;
}

json::value get(const Engine& engine, const std::string& path, const std::string& task) {
  Exchange exchange(engine, "GET", path);
  return exchange.status() == 404 ? json::value() : exchange.expect(task).value();
}

std::string label_filter(const std::string& label) {
  return "filters=" +
         url_encoded(json::serialize(json::object{{"label", to_json(Strings{label})}}));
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
