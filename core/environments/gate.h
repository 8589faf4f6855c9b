#pragma once

#include <string>

#include "base/error.h"
#include "environments/site.h"
#include "review/effects.h"

// Nothing is built or started but through here.
namespace odh::environments {

/// What a plan does to the host, and where that stands.
struct Review : approvals::Review {
  Json::Array changes;  ///< As review::compare gives them.
  review::Examination found;
  Strings notices;
};
Json::Object to_json(const Review& review);

/// A start that waits for approval, or that a plugin has denied.
class Blocked : public Error {
 public:
  Blocked(const std::string& message, Review review)
      : Error(message), review_(std::make_shared<Review>(std::move(review))) {}
  const Review& review() const { return *review_; }

 private:
  std::shared_ptr<const Review> review_;
};

/// Throws UsageError if there is none.
std::string config_file(const checkouts::Checkout& checkout, const std::string& name);

/// Reads the checkout. Throws UsageError if it has no config, or a bad one. `refresh` asks what
/// its features' tags stand for now.
plans::Plan read_plan(const Site& site, bool refresh = false);

/// Neither records anything.
approvals::Decision decide(const Site& site, const approvals::Changes& effects);
Review review_of(const Site& site, const plans::Plan& plan);

/// Returns the review if the plan may start. Otherwise remembers that `action` waits for it, and
/// throws Blocked. The caller holds the turn.
Review admit(Site& site, const plans::Plan& plan, std::string action);

/// Takes back the question of a start that no longer waits. The caller holds the turn.
void stop_waiting(Site& site);

}  // namespace odh::environments
