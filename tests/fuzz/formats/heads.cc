// HTTP heads, as the proxy, the dashboard, the gateway and a forwarded port read them, and
// the values of single headers.
#include "ports/heads.h"
#include "access/cookies.h"
#include "access/rules.h"
#include "egress/http_rewrite.h"
#include "fetch/repository.h"
#include "gateway/rules.h"
#include "http/request_head.h"
#include "http/websocket.h"
#include "target.h"

namespace odh::fuzz {
namespace {

using egress::Failure;
using egress::HttpHead;

void expect_same_body(const HttpHead& a, const HttpHead& b) {
  expect(a.body == b.body && a.body_size == b.body_size, "the next reader finds the same body");
}

void check_request(std::string_view input) {
  const auto head = unless<Failure>([&] { return egress::parse_request_head(input); });
  if (!head) return;
  const HttpHead cleaned = egress::parse_request_head(ports::cleaned_head(input, *head));
  expect_same_body(*head, cleaned);
  const std::string cookies = gateway::field(cleaned, "cookie");
  expect(to_lower(cookies).find("; odh_") == cookies.npos && !cookies.starts_with("odh_"),
         "odh's cookies are left out");
  gateway::for_container(*head, "Basic eA==");

  const auto url = unless<Failure>([&] { return egress::url_of(*head); });
  if (!url || head->method == "CONNECT") return;
  const HttpHead sent = egress::parse_request_head(egress::forwarded_request(*head, *url, {}));
  expect_same_body(*head, sent);
  expect(egress::Target::parse(gateway::field(sent, "host"), 80) == url->target,
         "the server hears the name that was judged");
}

void check_response(std::string_view input) {
  auto head = unless<Failure>([&] { return egress::parse_response_head(input, "GET"); });
  if (!head) return;
  const HttpHead sent = egress::parse_response_head(egress::forwarded_response(*head, true), "GET");
  expect_same_body(*head, sent);
  expect_same_body(*head, egress::parse_response_head(ports::cleaned_head(input, *head), "GET"));
  gateway::make_harmless(*head);
  expect(gateway::field(*head, "set-cookie").empty(), "a container sets no cookie");
}

void check_dashboard(std::string_view input) {
  const std::string_view head = input.substr(0, input.find(egress::kEndOfHead));
  http::host_in(head);
  const auto request = unless<http::Refusal>([&] { return http::parse_head(head); });
  if (!request) return;
  for (const std::string& name : request->path) {
    expect(!contains({"", ".", ".."}, name) && name.find('/') == name.npos, "a segment is a name");
  }
  for (const auto& [name, value] : request->headers) {
    expect(name == to_lower(name) && !http::has_control(value), "headers are plain");
  }
  expect(request->content_length <= http::kMaxBodyBytes, "a body is short");
  unless<http::Refusal>([&] { return http::websocket::accept(*request, "odh"); });
}

void check_values(std::string_view input) {
  const std::string id = access::environment_of_host(input, 80);
  expect(id.empty() ||
             (to_lower(input).starts_with(id + ".localhost") && !access::is_own_host(input, 80)),
         "an environment's name is its own");
  const std::string cookies = access::without_own_cookies(input);
  for (const std::string_view cookie : split(cookies, ';')) {
    expect(!to_lower(trim(cookie)).starts_with("odh_"), "none of odh's cookies is left");
  }
  access::sets_own_cookie(input);
  expect(input.find(fetch::challenge_parameter(input, "realm")) != input.npos,
         "a parameter is a part of its challenge");
}

const Format kFormats[] = {
    {"http", 'v', check_values},
    {"http", 'q', check_request},
    {"http", 'r', check_response},
    {"http", 'd', check_dashboard},
};

}  // namespace
}  // namespace odh::fuzz
