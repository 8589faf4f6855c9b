#include "http/loopback.h"

#include <Poco/Net/HTTPClientSession.h>
#include <Poco/Net/HTTPRequest.h>
#include <Poco/Net/HTTPResponse.h>

#include <cerrno>
#include <istream>

#include "base/error.h"
#include "base/socket.h"
#include "base/socket_calls.h"

namespace odh::http {

Loopback Loopback::listen(std::uint16_t port) {
  Loopback loopback;
  loopback.listeners.push_back(listen_tcp(Endpoint::loopback_v4(port)));
  loopback.port = local_port(loopback.listeners[0].get());
  try {
    loopback.listeners.push_back(listen_tcp(Endpoint::loopback_v6(loopback.port)));
  } catch (const SystemError& error) {
    if (error.code() != EAFNOSUPPORT && error.code() != EADDRNOTAVAIL) throw;
  }
  return loopback;
}

std::string get_from_loopback(std::uint16_t port, const std::string& target) try {
  sockets::start();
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
