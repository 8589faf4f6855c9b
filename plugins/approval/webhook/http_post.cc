#include "webhook/http_post.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <optional>

#include "webhook/system.h"

namespace odh::approval {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Code = boost::system::error_code;
using namespace std::chrono_literals;

constexpr std::size_t kLargestBody = 64 << 10;

/// Takes one step at a time, all under one deadline.
class Call {
 public:
  explicit Call(const Post& post) : post_(post) {}

  std::string run() {
    Tcp::resolver resolver(io_);
    Tcp::resolver::results_type found;
    resolver.async_resolve(post_.url.host, post_.url.port, [&](Code code, auto results) {
      found = std::move(results);
      result_ = code;
    });
    finish("cannot resolve");
    Tcp::socket socket(io_);
    asio::async_connect(socket, found, Done{result_});
    finish("cannot connect to");
    keep_from_children(socket.native_handle());
    return post_.url.secure ? exchange_securely(socket) : exchange(socket);
  }

 private:
  struct Done {
    std::optional<Code>& result;
    void operator()(Code code, const auto&... /*details*/) const { result = code; }
  };

  void finish(const std::string& failure) {
    io_.restart();
    while (!result_) {
      if (std::chrono::steady_clock::now() > deadline_ || post_.is_cancelled()) {
        result_ = asio::error::timed_out;
      } else {
        io_.run_one_for(20ms);
      }
    }
    if (const Code code = *std::exchange(result_, {})) {
      throw std::runtime_error(failure + " " + post_.url.authority + ": " + code.message());
    }
  }

  std::string exchange_securely(Tcp::socket& socket) {
    asio::ssl::context trust(asio::ssl::context::tls_client);
    if (post_.ca_file.empty()) {
      trust_system_roots(trust.native_handle());
    } else if (::SSL_CTX_load_verify_file(trust.native_handle(), post_.ca_file.c_str()) != 1) {
      throw std::runtime_error("cannot read certificates from " + post_.ca_file);
    }
    asio::ssl::stream<Tcp::socket&> stream(socket, trust);
    stream.set_verify_mode(asio::ssl::verify_peer);
    stream.set_verify_callback(asio::ssl::host_name_verification(post_.url.host));
    SSL_set_min_proto_version(stream.native_handle(), TLS1_2_VERSION);
    SSL_set_tlsext_host_name(stream.native_handle(), post_.url.host.c_str());
    stream.async_handshake(asio::ssl::stream_base::client, Done{result_});
    finish("no trusted connection to");
    return exchange(stream);
  }

  std::string exchange(auto& stream) {
    http::request<http::string_body> request(http::verb::post, post_.url.path, 11, post_.body);
    request.set(http::field::host, post_.url.authority);
    for (const auto& [name, value] : post_.headers) request.set(name, value);
    request.keep_alive(false);
    request.prepare_payload();
    http::async_write(stream, request, Done{result_});
    finish("cannot send to");

    boost::beast::flat_buffer buffer(2 * kLargestBody);
    http::response_parser<http::string_body> response;
    response.body_limit(kLargestBody);
    http::async_read(stream, buffer, response, Done{result_});
    finish("no answer from");
    if (const unsigned status = response.get().result_int(); status != 200) {
      throw std::runtime_error(post_.url.authority + " answered " + std::to_string(status));
    }
    return response.get().body();
  }

  const Post& post_;
  const std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + post_.timeout_ms * 1ms;
  std::optional<Code> result_;
  asio::io_context io_;
};

}  // namespace

Url Url::parse(const std::string& text) {
  Url url{.secure = text.starts_with("https://")};
  if (url.secure || text.starts_with("http://")) {
    const std::size_t start = text.find("//") + 2;
    const std::size_t end = std::min(text.find_first_of("/?", start), text.size());
    url.authority = text.substr(start, end - start);
    url.path = (text[end] == '/' ? "" : "/") + text.substr(end);
  }
  const std::size_t colon = url.authority.ends_with(']') ? text.npos : url.authority.rfind(':');
  url.host = url.authority.substr(0, colon);
  url.port = colon != text.npos ? url.authority.substr(colon + 1) : url.secure ? "443" : "80";
  std::erase_if(url.host, [](char c) { return c == '[' || c == ']'; });
  if (url.host.empty() || url.port.empty() || url.authority.find('@') != text.npos ||
      std::ranges::any_of(text, [](unsigned char c) { return c <= ' '; })) {
    throw std::runtime_error("\"url\" must be like https://host/path, with no login or spaces");
  }
  return url;
}

std::string send_post(const Post& post) {
  return Call(post).run();
}

}  // namespace odh::approval
