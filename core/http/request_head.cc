#include "http/request_head.h"

#include <Poco/Exception.h>
#include <Poco/Net/HTTPRequest.h>
#include <Poco/URI.h>

#include <algorithm>
#include <sstream>

#include "base/number.h"

namespace odh::http {
namespace {

[[noreturn]] void malformed(const std::string& reason) {
  throw Refusal(400, "the request is malformed: " + reason);
}

void add_header(Fields& headers, const std::string& name, std::string_view value) {
  // Poco decodes MIME words, which can turn into line breaks.
  if (has_control(value)) malformed("a header holds a control character");
  const auto [place, added] = headers.emplace(name, value);
  if (added) return;
  for (const char* single : {"host", "origin", "authorization", "content-length"}) {
    if (name == single) malformed("it repeats " + name);
  }
  place->second.append(name == "cookie" ? "; " : ", ").append(value);
}

/// Refuses the lines that Poco would skip or join, and returns the rest for it to read. Cookies go
/// straight to `headers`: those of every app on localhost arrive too, and outgrow Poco's 8 KB.
std::string screen_lines(std::string_view head, Fields& headers) {
  std::string kept;
  for (std::string_view line : split(head, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (has_control(line)) malformed("it holds a control character");
    const std::size_t colon = line.find(':');
    const std::string name = to_lower(line.substr(0, colon));
    if (kept.empty()) {
      if (split(line, ' ').size() != 3) malformed("its first line is not METHOD PATH VERSION");
    } else if (colon == line.npos || name.empty() || name.find_first_of(" \t") != name.npos) {
      malformed("a header line is not NAME: VALUE");
    } else if (name == "cookie") {
      add_header(headers, name, trim(line.substr(colon + 1)));
      continue;
    }
    kept.append(line).append("\r\n");
  }
  return kept + "\r\n";
}

void read_target(const std::string& target, Request& request) {
  if (!target.starts_with('/')) malformed("its path does not start with /");
  const std::size_t mark = target.find('?');
  for (const std::string_view raw : split(std::string_view(target).substr(0, mark), '/')) {
    std::string& segment = request.path.emplace_back();
    Poco::URI::decode(std::string(raw), segment);
    if (segment == "." || segment == ".." || has_control(segment) ||
        segment.find_first_of("/\\") != segment.npos) {
      malformed("its path is not in normal form");
    }
  }
  if (mark == target.npos) return;
  Poco::URI uri;
  uri.setRawQuery(target.substr(mark + 1));
  for (const auto& [name, value] : uri.getQueryParameters()) request.query.emplace(name, value);
}

std::size_t body_length(const Fields& headers) {
  if (headers.contains("transfer-encoding")) {
    throw Refusal(411, "a chunked body is not accepted. Send Content-Length.");
  }
  const auto stated = headers.find("content-length");
  if (stated == headers.end()) return 0;
  const auto length = parse_integer(stated->second);
  if (!length || *length < 0) malformed("Content-Length is not a length");
  if (static_cast<std::size_t>(*length) > kMaxBodyBytes) {
    throw Refusal(413, "the body is over the limit of " + std::to_string(kMaxBodyBytes) + " bytes");
  }
  return *length;
}

}  // namespace

std::string_view host_in(std::string_view head) {
  constexpr std::string_view kName = "host:";
  for (const std::string_view line : split(head, '\n')) {
    if (to_lower(line.substr(0, kName.size())) == kName) return trim(line.substr(kName.size()));
  }
  return {};
}

Request parse_head(std::string_view head) try {
  Request request;
  std::istringstream lines(screen_lines(head, request.headers));
  Poco::Net::HTTPRequest parsed;
  parsed.read(lines);
  if (!parsed.getVersion().starts_with("HTTP/1.")) malformed("it is not HTTP/1.1");
  for (const auto& [name, value] : parsed) add_header(request.headers, to_lower(name), value);
  request.method = parsed.getMethod();
  request.keep_alive = parsed.getKeepAlive();
  read_target(parsed.getURI(), request);
  request.content_length = body_length(request.headers);
  return request;
} catch (const Poco::Exception& error) {
  malformed(error.message());
}

}  // namespace odh::http
