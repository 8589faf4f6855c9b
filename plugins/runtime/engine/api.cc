#include "engine/api.h"

namespace odh::runtime {
namespace {

HttpExchange send(const Engine& engine, const HttpExchange::Request& request, int cancel) {
  Link link = engine.connect();
  const auto complaints = std::make_shared<Fd>(std::move(link.complaints));
  return {std::move(link.socket), request, cancel, [&engine, complaints](const std::string& why) {
            const std::string file = "/proc/self/fd/" + std::to_string(complaints->get());
            const std::string said = *complaints ? last_lines(read_text(file)) : "";
            return engine.unreachable(said.empty() ? why : said);
          }};
}

}  // namespace

// A path without a version means the engine's own, so that none is too old or too new for it.
Exchange::Exchange(const Engine& engine, std::string_view method, const std::string& path,
                   const json::value& body, Mode mode)
    : HttpExchange(send(engine,
                        {.method = method,
                         .path = path,
                         .body = body,
                         .upgrade = mode == Mode::upgrade ? "Upgrade: tcp\r\n" : ""},
                        mode == Mode::to_the_end ? -1 : engine.cancel_fd())) {}

Exchange& Exchange::expect(const std::string& task) {
  if (status() < 400) return *this;
  const std::string body = rest();
  json::error_code code;
  const json::value parsed = json::parse(body, code);
  throw std::runtime_error("cannot " + task + ": " +
                           (parsed.is_object() ? text_of(parsed, "message") : last_lines(body)));
}

json::value get(const Engine& engine, const std::string& path, const std::string& task) {
  Exchange exchange(engine, "GET", path);
  return exchange.status() == 404 ? json::value() : exchange.expect(task).value();
}

std::string label_filter(const std::string& label) {
  return "filters=" +
         url_encoded(json::serialize(json::object{{"label", to_json(Strings{label})}}));
}

}  // namespace odh::runtime
