#include "api/linux/environment_routes.h"

#include "api/linux/project_actions.h"
#include "environments/answers.h"
#include "environments/gate.h"

namespace odh::api {
namespace {

using environments::Context;

constexpr int kBadRequest = 400, kNotFound = 404, kConflict = 409;

/// The environment whose start waits for this question, or "".
std::string waiting_on(const Context& context, std::int64_t id) {
  for (const approvals::Question& question : context.approvals.questions.waiting()) {
    if (question.id != id) continue;
    for (const environments::Record& record : context.registry().all()) {
      if (record.blocked_on == question.request.fingerprint) return record.id;
    }
  }
  return "";
}

}  // namespace

environments::Record environment_in(const Context& context, const Call& call) {
  auto record = context.registry().find(call.request.path.at(2));
  if (!record) throw http::Refusal(kNotFound, "there is no such environment");
  return std::move(*record);
}

/// One request's context, which can be cancelled for as long as this exists.
class EnvironmentRoutes::Work {
 public:
  Work(EnvironmentRoutes& owner, const std::string& id) : context(owner.context_()), owner_(owner) {
    const std::lock_guard lock(owner.mutex_);
    place_ = owner.under_way_.emplace(owner.under_way_.end(), id, std::stop_source());
    if (owner.closed_) place_->second.request_stop();
    context.progress.stop = place_->second.get_token();
  }
  Work(const Work&) = delete;
  ~Work() {
    const std::lock_guard lock(owner_.mutex_);
    owner_.under_way_.erase(place_);
  }

  Context context;

 private:
  EnvironmentRoutes& owner_;
  decltype(under_way_)::iterator place_;
};

Route EnvironmentRoutes::anywhere(const char* method, const std::string& pattern,
                                  const Anywhere& act) {
  return {method, pattern, [this, act](const Call& call) {
            try {
              const Strings& path = call.request.path;
              return http::json_response(
                  act(Work(*this, path.size() > 2 ? path[2] : "").context, call));
            } catch (const environments::Blocked& blocked) {
              return http::json_response(
                  Json::Object{{"error", blocked.what()}, {"review", to_json(blocked.review())}},
                  kConflict);
            } catch (const http::Refusal&) {
              throw;
            } catch (const UsageError& error) {
              throw http::Refusal(kBadRequest, error.what());
            } catch (const Error& error) {
              throw http::Refusal(kConflict, error.what());
            }
          }};
}

Route EnvironmentRoutes::on_site(const char* method, const std::string& rest, const OnSite& act) {
  return anywhere(method, "/api/environments/*" + rest,
                  [act](const Context& context, const Call& call) {
                    environments::Site site(context, environment_in(context, call));
                    return act(site, actions::arguments_of(call.request));
                  });
}

Routes EnvironmentRoutes::all() {
  using namespace actions;
  const auto cancel_one = [this](const Call& call) {
    cancel(call.request.path.at(2));
    return http::json_response(Json::Object{});
  };
  const auto announced = [this](const Anywhere& act) {
    return [this, act](const Context& context, const Call& call) {
      Json answer = act(context, call);
      events_.publish("projects", [] { return Json::Object{}; });
      return answer;
    };
  };
  return {anywhere("GET", "/api/projects", list_projects),
          anywhere("GET", "/api/projects/found", list_found),
          anywhere("GET", "/api/projects/*/starter", show_starter),
          anywhere("POST", "/api/projects/*/starter", announced(add_starter)),
          anywhere("GET", "/api/projects/*/worktrees", list_worktrees),
          anywhere("POST", "/api/projects/*/worktrees", announced(add_worktree)),
          anywhere("DELETE", "/api/projects/*/worktrees", announced(remove_worktree)),
          anywhere("POST", "/api/projects", add_project),
          anywhere("DELETE", "/api/projects/*", remove_project),
          anywhere("GET", "/api/environments", list_environments),
          anywhere("POST", "/api/environments", add_environment),
          on_site("GET", "", show),
          on_site("DELETE", "", remove_environment),
          on_site("GET", "/review", show_review),
          on_site("GET", "/logs", logs),
          on_site("POST", "/up", up),
          on_site("POST", "/rebuild", rebuild),
          on_site("POST", "/stop", stop),
          on_site("POST", "/approve", approve),
          on_site("POST", "/keep-stopped", keep_stopped),
          on_site("POST", "/accept", actions::accept),
          on_site("POST", "/exec", exec),
          {"POST", "/api/environments/*/cancel", cancel_one}};
}

bool EnvironmentRoutes::answer(std::int64_t id, const std::string& choice) try {
  return environments::answer(Work(*this, waiting_on(context_(), id)).context, id, choice);
} catch (const UsageError&) {
  throw;
} catch (const Error& error) {
  throw http::Refusal(kConflict, error.what());
}

void EnvironmentRoutes::cancel(const std::string& id) {
  const std::lock_guard lock(mutex_);
  for (auto& [about, source] : under_way_) {
    if (closed_ || about == id) source.request_stop();
  }
}

void EnvironmentRoutes::cancel_all() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  cancel("");
}

}  // namespace odh::api
