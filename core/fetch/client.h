#pragma once

#include <exception>
#include <string>

#include "base/error.h"
#include "fetch/reach.h"
#include "fetch/url.h"

namespace odh::fetch {

/// The server is nearer than the reach allows.
class TooNear : public Error {
 public:
  using Error::Error;
};

struct Request {
  std::string url;
  std::size_t limit;  ///< Of the response's body.
  std::string accept = "*/*";
  /// Neither follows a redirect to another server. With a form, the request is a POST.
  std::string authorization, form;
};

struct Response {
  long status = 0;
  std::string body;
  std::string challenge;  ///< WWW-Authenticate, unless a redirect led to another server.
};

/// Judges each address that it connects to, so neither a name nor a redirect gets around the rules.
class Client {
 public:
  Client(Environment env, Reach reach);
  Client(const Client&) = delete;

  /// Throws Error if there is no response.
  Response send(Request request);

 private:
  void exchange(const Url& url, const Request& request);
  void judge(const egress::Address& address) const;
  static curl_socket_t open_socket(void* client, curlsocktype, curl_sockaddr* address);
  static std::size_t receive(char* bytes, std::size_t, std::size_t count, void* client);

  const Environment env_;
  const egress::Addresses own_;
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_;
  Reach reach_;

  // Of the current exchange.
  std::string host_, body_;
  std::size_t limit_ = 0;
  bool is_plain_ = false, is_proxied_ = false;
  std::exception_ptr refusal_;
};

}  // namespace odh::fetch
