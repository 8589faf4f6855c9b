// SOCKS5 (RFC 1928): the CONNECT command, without authentication.
#include <algorithm>

#include "egress/engine.h"
#include "egress/failure.h"
#include "egress/sessions.h"

namespace odh::egress {
namespace {

constexpr char kVersion = 5, kConnect = 1;
constexpr char kNoAuthentication = 0, kNoMethod = '\xff';
constexpr char kIpv4 = 1, kName = 3, kIpv6 = 4;
enum class Code : char { done, failed, not_allowed, unreachable = 4, bad_command = 7, bad_address };

struct Request {
  Code code = Code::done;
  Target target;
};

std::string reply(Code code) {
  return {kVersion, static_cast<char>(code), 0, kIpv4, 0, 0, 0, 0, 0, 0};
}

std::string greeting(bool accepted) {
  return {kVersion, accepted ? kNoAuthentication : kNoMethod};
}

Request decode(std::string_view start, std::string_view host, std::string_view port_bytes) {
  if (start[0] != kVersion) return {Code::failed};
  if (start[1] != kConnect) return {Code::bad_command};
  const std::uint16_t port =
      static_cast<std::uint8_t>(port_bytes[0]) << 8 | static_cast<std::uint8_t>(port_bytes[1]);
  Address address;
  if (start[3] == kIpv4) address = Address::from_v4(host.data());
  if (start[3] == kIpv6) std::ranges::copy(host, address.bytes.begin());
  const auto target = start[3] == kName ? Target::of(host, port) : Target::of(address, port);
  return target && port != 0 ? Request{Code::done, *target} : Request{Code::failed};
}

/// A length byte and that many bytes.
Task<std::string> read_counted(Stream& client) {
  const std::string size = co_await client.read(1);
  co_return co_await client.read(static_cast<std::uint8_t>(size[0]));
}

Task<Request> negotiate(Stream& client) {
  client.take(1);
  const std::string methods = co_await read_counted(client);
  const bool accepted = methods.find(kNoAuthentication) != std::string::npos;
  co_await client.write(greeting(accepted));
  if (!accepted) throw Error("the client insists on authentication");

  const std::string start = co_await client.read(4);
  std::string host;
  if (start[3] == kName) {
    host = co_await read_counted(client);
  } else if (start[3] == kIpv4 || start[3] == kIpv6) {
    host = co_await client.read(start[3] == kIpv4 ? 4 : 16);
  } else {
    co_return Request{Code::bad_address};
  }
  const std::string port = co_await client.read(2);
  co_return decode(start, host, port);
}

}  // namespace

Task<> serve_socks(Router& router, Stream& client) {
  const Error late("no request arrived in time");
  Request request =
      co_await within(client.loop(), router.engine().options.handshake_ms, negotiate(client), late);
  StreamPtr server;
  try {
    if (request.code == Code::done) server = co_await router.tunnel(request.target);
  } catch (const Failure& failure) {
    request.code = failure.kind() == Failure::Kind::refused ? Code::not_allowed : Code::unreachable;
  }
  co_await client.write(reply(request.code));
  if (server) co_await router.engine().relay.join(client, *server);
}

}  // namespace odh::egress
