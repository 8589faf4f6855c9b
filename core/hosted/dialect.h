#pragma once

#include <string>

#include "hosted/client.h"

namespace odh::hosted {

/// The end of a conversation that is not in a turn.
struct Outcome {
  std::string state, failure;
  std::string mark;  ///< Changes with every turn.
};

/// What differs between the major versions. The ids that it is given have been checked.
struct Dialect {
  virtual ~Dialect() = default;

  virtual std::string page() const = 0;
  virtual std::string conversations_page(const std::string& origin) const = 0;
  virtual std::string events_path() const = 0;
  virtual std::string sessions_path() const = 0;

  virtual Json create(const std::string& title) const = 0;
  virtual Json session(const std::string& id) const = 0;
  virtual Json children(const std::string& id) const = 0;
  virtual void prompt(const std::string& id, const Prompt& prompt) const = 0;
  virtual Outcome outcome(const std::string& id) const = 0;
  virtual void abort(const std::string& id) const = 0;

  /// An object whose keys are the sessions in a turn.
  virtual Json busy() const = 0;
  /// Both are lists of objects with a `sessionID`.
  virtual Json questions() const = 0;
  virtual Json permissions() const = 0;
  virtual std::pair<Json, Json> action_and_resources(const Json& permission) const = 0;
  virtual void answer(const Permission& permission, const std::string& choice) const = 0;
};

std::shared_ptr<const Dialect> version_1(const Server& server);
std::shared_ptr<const Dialect> version_2(const Server& server);

/// Text as its web UI has it in a path.
std::string page_segment(const std::string& text);

/// Splits "provider/model". Throws UsageError.
std::pair<std::string, std::string> provider_and_model(const std::string& name);

}  // namespace odh::hosted
