#include <memory>
#include <mutex>
#include <set>

#include "access/peer.h"
#include "api/routes.h"
#include "api/static_files.h"
#include "base/clock.h"

namespace odh::api {
namespace {

/// A ticket appears in the browser launcher's arguments, where every user can read it. So it works
/// once, briefly, and only for the user who runs the server.
class TicketDesk {
 public:
  bool redeem(const Call& call) {
    const std::string ticket(field(call.request.query, "ticket"));
    if (!call.secrets.accepts_ticket(ticket, unix_time_ms()) ||
        !access::peer_is_same_user(call.request.peer_port, call.secrets.port)) {
      return false;
    }
    const std::lock_guard lock(mutex_);
    return spent_.insert(ticket).second;
  }

 private:
  std::mutex mutex_;
  std::set<std::string> spent_;
};

/// The key travels in the fragment, which the browser never sends to a server.
http::Response sign_in(const access::Secrets& secrets) {
  return {303,
          {{"Location", "/#key=" + secrets.browser_key()},
           {"Set-Cookie", secrets.cookie_name() + "=" + secrets.cookie() +
                              "; Path=/; Max-Age=34560000; HttpOnly; SameSite=Strict"}}};
}

http::Response front_page(const Call& call, const std::string& web_dir, TicketDesk& tickets) {
  const http::Fields& query = call.request.query;
  const bool is_link = query.contains("token") || query.contains("ticket");
  if (is_link && !call.secrets.token.empty() &&
      (access::same_secret(field(query, "token"), call.secrets.token) || tickets.redeem(call))) {
    return sign_in(call.secrets);
  }
  if (!is_link) return file_response(web_dir, {"index.html"}, call.request.headers);
  http::Response refusal = file_response(web_dir, {"index.html"}, {});
  return {401, {{"Content-Type", refusal.headers.at("Content-Type")}}, std::move(refusal.body)};
}

http::Response prove(const Call& call) {
  const std::string_view nonce = field(call.request.query, "nonce");
  if (nonce.empty()) throw http::Refusal(400, "the challenge needs a nonce");
  if (call.secrets.token.empty()) throw http::Refusal(503, "no token. Run `odh token --reset`.");
  return {200, {{"Content-Type", "text/plain"}}, call.secrets.proof(nonce)};
}

}  // namespace

Routes page_routes(const std::string& web_dir) {
  const auto tickets = std::make_shared<TicketDesk>();
  return {
      {"GET", "/", [=](const Call& call) { return front_page(call, web_dir, *tickets); },
       Audience::anyone},
      {"GET", "/challenge", prove, Audience::anyone},
      static_files(web_dir),
  };
}

}  // namespace odh::api
