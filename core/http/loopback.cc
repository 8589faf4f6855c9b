#include "http/loopback.h"

#include <Poco/Net/HTTPClientSession.h>
#include <Poco/Net/HTTPRequest.h>
#include <Poco/Net/HTTPResponse.h>
#include <Poco/Net/SocketAddress.h>
#include <sys/socket.h>

#include <cerrno>
#include <istream>

#include "base/error.h"

namespace odh::http {
namespace {

using Poco::Net::SocketAddress;

/// Poco's own listeners are inherited by children, and share their port by default.
Fd listen_on(const SocketAddress& address) {
  const std::string what = "cannot listen on " + address.toString();
  Fd listener(check(::socket(address.af(), SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), what));
  const int on = 1;
  check(::setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on), what);
  check(::bind(listener.get(), address.addr(), address.length()), what);
  check(::listen(listener.get(), SOMAXCONN), what);
  return listener;
}

}  // namespace

Loopback Loopback::listen(std::uint16_t port) {
  Loopback loopback;
  loopback.listeners.push_back(listen_on({"127.0.0.1", port}));
  sockaddr_in bound{};
  socklen_t size = sizeof bound;
  check(::getsockname(loopback.listeners[0].get(), reinterpret_cast<sockaddr*>(&bound), &size),
        "cannot read the server's port");
  loopback.port = ntohs(bound.sin_port);
  try {
    loopback.listeners.push_back(listen_on({"::1", loopback.port}));
  } catch (const SystemError& error) {
    if (error.code() != EAFNOSUPPORT && error.code() != EADDRNOTAVAIL) throw;
  }
  return loopback;
}

std::string get_from_loopback(std::uint16_t port, const std::string& target) try {
  Poco::Net::HTTPClientSession session("127.0.0.1", port);
  session.setTimeout(Poco::Timespan(5, 0));
  Poco::Net::HTTPRequest request("GET", target, Poco::Net::HTTPMessage::HTTP_1_1);
  session.sendRequest(request);
  Poco::Net::HTTPResponse response;
  std::string body(1024, '\0');
  body.resize(session.receiveResponse(response).read(body.data(), std::ssize(body)).gcount());
  return body;
} catch (const Poco::Exception& error) {
  throw Error("no answer on port " + std::to_string(port) + ": " + error.displayText());
}

}  // namespace odh::http
