#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "hosted/server.h"

namespace odh::hosted {

/// A request that waits for an answer. All text in it is the container's.
struct Permission {
  std::string id, conversation, title;  ///< The title is the conversation's.
  std::string action;
  Strings resources;
};
Json to_json(const Permission& permission);

struct Prompt {
  std::string text;
  std::string model;  ///< "provider/model"; "" for the default.
  std::string agent;
};

/// How a conversation stands, with those of its subagents.
struct Conversation {
  /// "new", "working", "waiting" (for a permission or an answer), "done" or "failed".
  std::string state;
  std::string failure;
  double cost = 0;                                   ///< In US dollars.
  std::int64_t input_tokens = 0, output_tokens = 0;  ///< With cached and reasoning ones.
  std::vector<Permission> permissions;
};

struct Dialect;

/// OpenCode 1 or 2, in one workspace. It is of no use once that process has ended, but
/// conversations last. Thread-safe. Every function throws Error.
class Client {
 public:
  /// Asks for its version.
  explicit Client(Server server);

  const std::string& version() const { return version_; }
  /// The page of its web UI for the workspace.
  std::string page() const;
  /// That for a conversation, for a browser that reaches it at `origin`.
  std::string page(const std::string& conversation, const std::string& origin) const;

  /// Returns the new conversation's id.
  std::string create(const std::string& title) const;
  bool has(const std::string& conversation) const;
  /// Returns once the turn has begun, so that `show` tells of that turn.
  void prompt(const std::string& conversation, const Prompt& prompt) const;
  Conversation show(const std::string& conversation) const;
  void abort(const std::string& conversation) const;

  /// The conversations that are in a turn.
  Strings busy() const;
  std::vector<Permission> permissions() const;
  /// `choice` is "once", "always" or "reject". False if no such request waits.
  bool answer(const std::string& permission, const std::string& choice) const;

  /// Its event stream.
  std::unique_ptr<Exchange> events() const;

 private:
  std::vector<Permission> untitled_permissions() const;

  Server server_;
  std::string version_;
  std::shared_ptr<const Dialect> dialect_;
};

}  // namespace odh::hosted
