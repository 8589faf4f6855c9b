#include "environments/approved.h"

namespace odh::environments {

Approved approved_plan(Site& site, const std::string& action) {
  plans::Plan plan = read_plan(site, action != "up");
  Review review = admit(site, plan, action);
  while (plans::complete(plan, site.sources())) review = admit(site, plan, action);
  return {std::move(plan), std::move(review.found)};
}

review::Inputs require_unchanged(const Site& site, const Approved& approved) {
  review::Examination now = review::examine(approved.plan, *site.context.config);
  if (now.changes == approved.found.changes) return std::move(now.inputs);
  throw Error(
      "a file that was approved changed during the start, so nothing was started. Try again.");
}

void take_new_files(Site& site, Approved& approved, const std::string& action) {
  plans::Plan plan = read_plan(site);
  Review review = review_of(site, plan);
  while (review.decision.allowed() && plans::complete(plan, site.sources()))
    review = review_of(site, plan);
  const auto config_of = [](const plans::Plan& it) { return it.layers.back().written.dump(); };
  if (!review.decision.allowed() && config_of(plan) == config_of(approved.plan)) {
    // The old plan lacks what the command is there to provide.
    approved = approved_plan(site, action);
  } else if (review.decision.allowed()) {
    approved = {std::move(plan), std::move(review.found)};
  } else {
    require_unchanged(site, approved);
    site.say(
        "The settings changed during the start. The approved ones are used; `odh review` shows the "
        "new.");
  }
}

}  // namespace odh::environments
