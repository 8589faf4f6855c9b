#include "api/routes.h"
#include "approvals/service.h"
#include "base/number.h"

namespace odh::api {
namespace {

std::int64_t id_in(const Call& call) {
  return parse_integer(call.request.path.back()).value_or(0);
}

std::string choice_in(const Call& call) try {
  return parse_json(call.request.body).at("answer").as_string();
} catch (const Error&) {
  throw http::Refusal(400, R"(the body must be like {"answer": "once"})");
}

http::Response answer(const Call& call, const Answer& take_answer) try {
  if (!take_answer(id_in(call), choice_in(call))) {
    throw http::Refusal(404, "that question is not waiting any more");
  }
  return http::json_response(Json::Object{});
} catch (const UsageError& error) {
  throw http::Refusal(400, error.what());
}

http::Response revoke(const Call& call, approvals::Service& service) {
  if (!service.ledger.revoke(id_in(call))) throw http::Refusal(404, "there is no such approval");
  return http::json_response(Json::Object{});
}

}  // namespace

Routes approval_routes(approvals::Service& service, const Answer& take_answer) {
  return {
      {"GET", "/api/approvals",
       [&service](const Call&) { return http::json_response(service.overview()); }},
      {"DELETE", "/api/approvals/*",
       [&service](const Call& call) { return revoke(call, service); }},
      {"POST", "/api/questions/*",
       [take_answer](const Call& call) { return answer(call, take_answer); }},
  };
}

}  // namespace odh::api
