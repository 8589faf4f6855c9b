#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "api/route.h"
#include "environments/site.h"
#include "store/event_bus.h"

namespace odh::api {

/// The one that a path /api/environments/ID/... names. Throws http::Refusal.
environments::Record environment_in(const environments::Context& context, const Call& call);

/// /api/projects and /api/environments. A request lasts as long as its work, which goes on if
/// the client leaves.
class EnvironmentRoutes {
 public:
  EnvironmentRoutes(std::function<environments::Context()> context, store::EventBus& events)
      : context_(std::move(context)), events_(events) {}

  Routes all();
  /// As environments::answer.
  bool answer(std::int64_t id, const std::string& choice);
  /// Later requests too.
  void cancel_all();

  using Anywhere = std::function<Json(const environments::Context& context, const Call& call)>;
  /// A route that can be cancelled, and whose errors become 400 or 409.
  Route anywhere(const char* method, const std::string& pattern, const Anywhere& act);
  using OnSite = std::function<Json(environments::Site& site, const Json& body)>;
  Route on_site(const char* method, const std::string& rest, const OnSite& act);

 private:
  class Work;
  void cancel(const std::string& id);

  std::function<environments::Context()> context_;
  store::EventBus& events_;
  std::mutex mutex_;
  std::list<std::pair<std::string, std::stop_source>> under_way_;  ///< With their environments.
  bool closed_ = false;
};

}  // namespace odh::api
