#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/text.h"

// Tasks as plain data. "" stands for none.
namespace odh::tasks {

inline constexpr std::int64_t kMostVariants = 16;

/// One try of a task's prompt.
struct Variant {
  std::int64_t number = 0;  ///< From 1.
  std::string model, agent;
  std::string node;  ///< "" is this machine. "auto" lasts until it is placed.
  std::string branch;
  std::string path, folder;  ///< Its worktree, and the project's folder in that.
  std::string environment, conversation, page;
  /// "queued", "worktree", "approval", "container", "agent", and then "running", "failed",
  /// "stopped" or "picked".
  std::string step = "queued";
  std::string activity;  ///< While it runs: "working", "waiting", "done", "failed", "unreachable".
  std::string failure, waits_for;
  double cost = 0;
  std::int64_t input_tokens = 0, output_tokens = 0;
  Json::Array permissions;
  /// Rises with each order from outside. Work on an earlier order records nothing more.
  std::int64_t order = 0;
  bool must_stop = false;  ///< Its container may still be running.
  bool removed = false;    ///< A worktree that has its branch from now on is the user's.

  bool is_starting() const;
  /// Also forgets what belonged to the last step.
  void go_to(std::string next, std::string because = "");
  /// The same, as a new order.
  void send_to(std::string next, std::string because = "");
};

struct Task {
  std::int64_t id = 0;
  std::string project, config_name, prompt;
  std::string base;  ///< The commit that every variant starts from.
  std::int64_t created_at = 0;
  std::string state = "open";  ///< Or "picked", "dismissed".
  std::int64_t picked = 0;
  std::vector<Variant> variants;

  /// Both throw UsageError if there is none.
  Variant& variant(std::int64_t number);
  const Variant& variant(std::int64_t number) const;
  bool can_retry(const Variant& variant) const;
  /// The start of the prompt's first line.
  std::string title() const;
};

Json to_json(const Task& task);

/// A variant as the database holds it.
Json to_record(const Variant& variant);
Variant variant_from(const Json& record);

/// Without a byte order mark, CRLF or space around it. Throws UsageError for none, or a huge one.
std::string clean_prompt(std::string_view text);

/// Made of the title's first words and `mark`. It is always a valid name.
std::string branch_name(const std::string& title, const std::string& mark, std::int64_t number);

}  // namespace odh::tasks
