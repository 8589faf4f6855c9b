#include "egress/http_rewrite.h"

#include <set>

#include "base/text.h"

namespace odh::egress {
namespace {

using Kind = Failure::Kind;
using Names = std::set<std::string, std::less<>>;

/// The fields that are meant for the far end, less those `dropped`.
std::string end_to_end_fields(const HttpHead& head, Names dropped) {
  for (const auto& [name, value] : head.fields) {
    if (to_lower(name) != "connection") continue;
    for (const std::string_view token : split(value, ',')) {
      // A sender that names these must not make us forward a body without its framing.
      const std::string named = to_lower(trim(token));
      if (named != "content-length" && named != "transfer-encoding") dropped.insert(named);
    }
  }
  dropped.insert({"connection", "keep-alive", "proxy-connection", "proxy-authorization",
                  "proxy-authenticate", "upgrade"});
  if (head.upgrade) dropped.erase("upgrade");

  std::string text;
  for (const auto& [name, value] : head.fields) {
    if (!dropped.contains(to_lower(name))) text += name + ": " + value + "\r\n";
  }
  return text;
}

std::string last_lines(bool upgrade, bool keep_alive) {
  return std::string("Connection: ") +
         (upgrade      ? "Upgrade"
          : keep_alive ? "keep-alive"
                       : "close") +
         "\r\n\r\n";
}

std::string version_of(const HttpHead& head) {
  return head.http_1_1 ? "HTTP/1.1" : "HTTP/1.0";
}

std::string_view phrase_of(Kind kind) {
  switch (kind) {
    case Kind::bad_request:
      return "Bad Request";
    case Kind::refused:
      return "Forbidden";
    case Kind::too_slow:
      return "Request Timeout";
    case Kind::too_large:
      return "Request Header Fields Too Large";
    case Kind::unreachable:
      return "Bad Gateway";
    case Kind::busy:
      return "Service Unavailable";
    case Kind::no_answer:
      return "Gateway Timeout";
  }
  return {};
}

}  // namespace

RequestUrl url_of(const HttpHead& request) {
  constexpr std::string_view kScheme = "http://";
  const bool tunnel = request.method == "CONNECT";
  std::string_view authority = request.target;
  std::string path;
  if (!tunnel) {
    if (to_lower(authority.substr(0, kScheme.size())) != kScheme) {
      throw Failure(Kind::bad_request, "this is a proxy. Send a whole http:// URL, or use CONNECT");
    }
    authority = authority.substr(kScheme.size(), authority.find('#') - kScheme.size());
    const std::size_t end = std::min(authority.find_first_of("/?"), authority.size());
    path = authority.substr(end);
    if (!path.starts_with('/')) path.insert(0, "/");
    authority = authority.substr(0, end);
  } else if (request.body != HttpHead::Body::none) {
    throw Failure(Kind::bad_request, "CONNECT cannot have a body");
  }
  const auto target = Target::parse(authority, tunnel ? 0 : 80);
  if (!target || target->port == 0) {
    throw Failure(Kind::bad_request, "the request does not name one host and port");
  }
  return {*target, path};
}

std::string forwarded_request(const HttpHead& request, const RequestUrl& url,
                              const std::optional<Upstream>& upstream) {
  if (upstream && to_lower(request.method) == "trace") {
    throw Failure(Kind::bad_request, "TRACE could echo the upstream proxy's password");
  }
  const std::string host = url.target.text(80);
  return request.method + " " + (upstream ? "http://" + host : "") + url.path + " " +
         version_of(request) + "\r\nHost: " + host + "\r\n" +
         (upstream ? upstream->authorization : "") + end_to_end_fields(request, {"host"}) +
         last_lines(request.upgrade, request.keep_alive);
}

std::string forwarded_response(const HttpHead& response, bool keep_alive) {
  const bool interim = response.status < 200 && response.status != 101;
  return version_of(response) + " " + std::to_string(response.status) + " " + response.reason +
         "\r\n" + end_to_end_fields(response, {}) +
         (interim ? "\r\n" : last_lines(response.status == 101, keep_alive));
}

std::string forwarded_trailer(std::string_view trailer) {
  const HttpHead head = parse_request_head("GET / HTTP/1.1\r\n" + std::string(trailer));
  return end_to_end_fields(
             head, {"host", "content-length", "transfer-encoding", "cookie", "set-cookie"}) +
         "\r\n";
}

std::string connect_request(const Target& target, const Upstream& upstream) {
  return "CONNECT " + target.text() + " HTTP/1.1\r\nHost: " + target.text() + "\r\n" +
         upstream.authorization + "\r\n";
}

Failure upstream_failure(int status) {
  const char* remedy = status == 407 ? ". Check the login in sandbox.upstream_proxy" : "";
  return {Kind::unreachable, "the upstream proxy answered " + std::to_string(status) + remedy};
}

std::string failure_response(const Failure& failure) {
  const std::string reason = "odh: " + printable(failure.what());
  // Many clients show only the status line of a failed CONNECT.
  const std::string detail = failure.kind() == Kind::refused || failure.kind() == Kind::unreachable
                                 ? " (" + reason + ")"
                                 : "";
  return "HTTP/1.1 " + std::to_string(static_cast<int>(failure.kind())) + " " +
         std::string(phrase_of(failure.kind())) + detail + "\r\nX-Odh-Reason: " + reason +
         "\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: " +
         std::to_string(reason.size() + 1) + "\r\n" + last_lines(false, false) + reason + "\n";
}

}  // namespace odh::egress
