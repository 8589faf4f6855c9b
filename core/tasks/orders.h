#pragma once

#include "tasks/job.h"

// What a user does with a task, in any odh. Each function throws Error.
namespace odh::tasks {

struct Order {
  checkouts::Checkout checkout;
  std::string prompt;
  std::string from;               ///< "" for the checkout's HEAD.
  std::string config_name;        ///< "" for that of the checkout's environment.
  std::vector<Variant> variants;  ///< Only their model, agent and node. None makes one.
};

/// Puts it on the board. It takes a server, which starts the variants.
Task create(const environments::Context& context, Order order);

/// Has the server go on from what the variant has.
Task retry(const environments::Context& context, std::int64_t id, std::int64_t number);

/// Commits the winner's work to its branch, and stops the others.
Task pick(const environments::Context& context, std::int64_t id, std::int64_t number);

/// Stops all variants, and removes those that hold no work. `force` removes all but a winner.
Task dismiss(const environments::Context& context, std::int64_t id, bool force);

/// All that the variant has changed, committed or not: `files`, and whether those are `truncated`.
Json changes_of(const environments::Context& context, const Task& task, std::int64_t number);

/// Answers a permission request of its agent's.
void answer(const environments::Context& context, const Variant& variant,
            const std::string& permission, const std::string& choice);

}  // namespace odh::tasks
