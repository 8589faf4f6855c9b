#pragma once

#include <memory>
#include <optional>
#include <string>

#include "api/api.h"
#include "cli/command.h"
#include "cli/services.h"

// Where the commands of every system meet environments, which only Linux has.
namespace odh::cli {

inline constexpr int kNeedsApproval = 3;

struct ContainerReview : approvals::Review {
  Json::Array changes;
  Strings notices;
  std::string text;  ///< For a terminal, without how to approve.
  Json merged;       ///< Its configuration, with host variables unread.
};

/// Of the checkout that DIR names; nothing if that has no devcontainer config.
std::optional<ContainerReview> review_container(const Invocation& call, Services& services);

/// Approves its settings, and runs the starts that waited for them. Returns the exit status.
int approve_container(const Invocation& call, Services& services, const std::string& fingerprint);

/// Answers a question of any kind, as approvals::Questions does, and runs the starts that waited.
bool answer_question(const Invocation& call, Services& services, std::int64_t id,
                     const std::string& choice);

/// A server's share: its routes, and its care for environments.
class ServedEnvironments {
 public:
  ServedEnvironments(const Invocation& call, Services& services, std::uint16_t port);
  ~ServedEnvironments();

  void add_routes(api::Sources& sources);
  /// Ends the requests that are under way.
  void cancel();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace odh::cli
