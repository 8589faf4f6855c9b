#include "gateway/replies.h"

#include <cctype>

namespace odh::gateway {
namespace {

constexpr std::string_view kPageStart = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<style>
  body { font: 1rem/1.5 system-ui, sans-serif; max-width: 34rem; margin: 20vh auto; padding: 1rem }
  h1 { font-size: 1.25rem }
  p { white-space: pre-wrap; overflow-wrap: anywhere }
</style>
)";

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : valid_utf8(text)) {
    html += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return html;
}

http::Response page(const http::Refusal& refusal, const access::Secrets& secrets) {
  const bool passing = refusal.status() >= 500;
  const std::string title = passing                   ? "OpenCode is not answering"
                            : refusal.status() == 401 ? "Open this from the dashboard"
                                                      : "odh refused this request";
  std::string text = refusal.what();
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  http::Response response{refusal.status(), {{"Content-Type", "text/html; charset=utf-8"}}};
  if (passing) response.headers["Refresh"] = "2";
  response.body = std::string(kPageStart) + "<title>" + title + "</title>\n<main>\n<h1>" + title +
                  "</h1>\n<p>" + escaped(text) + "</p>\n" +
                  (passing ? "<p>This page loads OpenCode as soon as it is up.</p>\n" : "") +
                  "<p><a href=\"" + secrets.origin() + "/\">Go to the dashboard</a></p>\n</main>\n";
  return response;
}

std::string whole(http::Response response, bool with_body) {
  response.headers.insert(
      {{"Cache-Control", "no-store"},
       {"Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"},
       {"Cross-Origin-Opener-Policy", "same-origin"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "no-referrer"},
       {"X-Content-Type-Options", "nosniff"}});
  return http::format_head(response, false) + (with_body ? response.body : "");
}

}  // namespace

std::string refusal_reply(const http::Refusal& refusal, const HttpHead& request,
                          const access::Secrets& secrets) {
  const bool for_a_person = field(request, "accept").starts_with("text/html");
  return whole(for_a_person ? page(refusal, secrets)
                            : http::error_response(refusal.status(), refusal.what()),
               request.method != "HEAD");
}

std::string welcome_reply(const std::string& environment, const std::string& path,
                          const access::Secrets& secrets) {
  // Lax: the dashboard is another site, so a Strict cookie would not follow this redirect.
  const std::string cookie = secrets.environment_cookie_name() + "=" +
                             secrets.environment_cookie(environment) +
                             "; Path=/; Max-Age=2592000; HttpOnly; SameSite=Lax";
  return whole(
      {303, {{"Location", secrets.environment_origin(environment) + path}, {"Set-Cookie", cookie}}},
      true);
}

}  // namespace odh::gateway
