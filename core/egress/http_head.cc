// The only file that includes Boost.Beast, which is slow to compile.
#include "egress/http_head.h"

#include <boost/beast/core/detail/base64.hpp>
#include <boost/beast/http/basic_parser.hpp>

#include "base/text.h"
#include "egress/failure.h"
#include "egress/target.h"

namespace odh::egress {
namespace {

namespace http = boost::beast::http;
using Code = boost::beast::error_code;
using Text = boost::beast::string_view;

template <bool kRequest>
class HeadParser final : public http::basic_parser<kRequest> {
 public:
  HttpHead parse(std::string_view text, bool bodiless) {
    this->header_limit(kMaxHeadBytes);
    this->body_limit(boost::none);
    this->skip(bodiless);
    Code code;
    const std::size_t used = this->put(boost::asio::const_buffer(text.data(), text.size()), code);
    if (code) fail(code.message());
    if (used != text.size()) fail("bad line ending");
    // Beast lets these pass, and the next parser on the way might read them differently.
    if (lengths_ + codings_ > 1) fail("more than one Content-Length or Transfer-Encoding");
    if (codings_ > 0 && !(this->chunked() && head_.http_1_1)) fail("bad Transfer-Encoding");
    if (!kRequest && head_.status < 100) fail("bad status");

    using Body = HttpHead::Body;
    head_.body = this->is_done()    ? Body::none
                 : this->chunked()  ? Body::chunked
                 : this->need_eof() ? Body::until_close
                                    : Body::sized;
    head_.body_size = this->content_length().value_or(0);
    // Browsers read no body after a 205, so they would take one for the next response.
    const bool in_doubt = head_.status == 205 && head_.body != Body::none;
    head_.keep_alive = this->keep_alive() && !in_doubt;
    head_.upgrade = this->upgrade();
    return std::move(head_);
  }

 private:
  [[noreturn]] static void fail(const std::string& reason) {
    if (kRequest) throw Failure(Failure::Kind::bad_request, "the request is malformed: " + reason);
    throw Failure(Failure::Kind::unreachable, "the response is malformed: " + reason);
  }

  void on_request_impl(http::verb, Text method, Text target, int version, Code&) override {
    head_.method = method;
    head_.target = target;
    head_.http_1_1 = version == 11;
  }
  void on_response_impl(int status, Text reason, int version, Code&) override {
    head_.status = status;
    head_.reason = reason;
    head_.http_1_1 = version == 11;
  }
  void on_field_impl(http::field field, Text name, Text value, Code& code) override {
    if (field == http::field::content_length) {
      ++lengths_;
      if (parse_number(value).value_or(UINT64_MAX) > INT64_MAX)
        code = http::error::bad_content_length;
    } else if (field == http::field::transfer_encoding) {
      ++codings_;
      if (to_lower(value) != "chunked") code = http::error::bad_transfer_encoding;
    }
    head_.fields.emplace_back(name, value);
  }
  void on_header_impl(Code&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, Code&) override {}
  std::size_t on_body_impl(Text, Code&) override { return 0; }
  void on_chunk_header_impl(std::uint64_t, Text, Code&) override {}
  std::size_t on_chunk_body_impl(std::uint64_t, Text, Code&) override { return 0; }
  void on_finish_impl(Code&) override {}

  HttpHead head_;
  int lengths_ = 0, codings_ = 0;
};

}  // namespace

HttpHead parse_request_head(std::string_view text) {
  return HeadParser<true>().parse(text, false);
}

HttpHead parse_response_head(std::string_view text, std::string_view request_method) {
  return HeadParser<false>().parse(text, request_method == "HEAD" || request_method == "CONNECT");
}

std::uint64_t parse_chunk_size(std::string_view line) {
  const auto size = parse_number(line.substr(0, line.find_first_of("; \t\r")), 16);
  if (!size || *size > INT64_MAX || line.find_first_of("\r\n") != line.size() - 2) {
    throw Failure(Failure::Kind::bad_request, "a chunk of the body has a malformed size");
  }
  return *size;
}

std::string base64(std::string_view bytes) {
  namespace codec = boost::beast::detail::base64;
  std::string text(codec::encoded_size(bytes.size()), '\0');
  codec::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

}  // namespace odh::egress
