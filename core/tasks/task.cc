#include "tasks/task.h"

#include <array>
#include <cctype>

namespace odh::tasks {
namespace {

using Text = std::pair<const char*, std::string Variant::*>;
constexpr auto kTexts = std::to_array<Text>({{"model", &Variant::model},
                                             {"agent", &Variant::agent},
                                             {"node", &Variant::node},
                                             {"branch", &Variant::branch},
                                             {"path", &Variant::path},
                                             {"environment", &Variant::environment},
                                             {"conversation", &Variant::conversation},
                                             {"page", &Variant::page},
                                             {"step", &Variant::step},
                                             {"activity", &Variant::activity},
                                             {"failure", &Variant::failure},
                                             {"waits_for", &Variant::waits_for}});

Json::Object public_fields(const Variant& variant) {
  Json::Object fields = {{"number", variant.number}};
  for (const auto& [name, member] : kTexts) fields.emplace_back(name, or_null(variant.*member));
  fields.insert(fields.end(), {{"cost", variant.cost},
                               {"input_tokens", variant.input_tokens},
                               {"output_tokens", variant.output_tokens},
                               {"permissions", variant.permissions}});
  return fields;
}

std::size_t index_of(const Task& task, std::int64_t number) {
  if (number >= 1 && number <= std::ssize(task.variants)) return number - 1;
  throw UsageError("the task has no variant " + std::to_string(number) + ". They go from 1 to " +
                   std::to_string(task.variants.size()) + ".");
}

}  // namespace

bool Variant::is_starting() const {
  return contains({"queued", "worktree", "approval", "container", "agent"}, step);
}

void Variant::go_to(std::string next, std::string because) {
  step = std::move(next);
  failure = std::move(because);
  activity.clear();
  waits_for.clear();
  permissions.clear();
}

void Variant::send_to(std::string next, std::string because) {
  go_to(std::move(next), std::move(because));
  ++order;
}

Variant& Task::variant(std::int64_t number) {
  return variants[index_of(*this, number)];
}

const Variant& Task::variant(std::int64_t number) const {
  return variants[index_of(*this, number)];
}

bool Task::can_retry(const Variant& variant) const {
  return state == "open" &&
         (contains({"failed", "stopped"}, variant.step) || variant.activity == "failed");
}

std::string Task::title() const {
  constexpr std::size_t kLongest = 72;
  std::string line(trim(std::string_view(prompt).substr(0, prompt.find('\n'))));
  for (std::size_t at = 0, characters = 0; at < line.size(); ++at) {
    const bool begins_one = (static_cast<unsigned char>(line[at]) & 0xC0) != 0x80;
    if (begins_one && ++characters > kLongest) return line.substr(0, at) + "…";
  }
  return line;
}

Json to_json(const Task& task) {
  Json::Array variants;
  for (const Variant& variant : task.variants) {
    Json::Object fields = public_fields(variant);
    fields.emplace_back("can_retry", task.can_retry(variant));
    variants.emplace_back(std::move(fields));
  }
  return Json::Object{
      {"id", task.id},         {"project", task.project},
      {"title", task.title()}, {"prompt", task.prompt},
      {"base", task.base},     {"created_at", task.created_at},
      {"state", task.state},   {"picked", task.picked == 0 ? Json() : Json(task.picked)},
      {"variants", variants}};
}

Json to_record(const Variant& variant) {
  Json::Object fields = public_fields(variant);
  fields.insert(fields.end(), {{"folder", variant.folder},
                               {"order", variant.order},
                               {"must_stop", variant.must_stop},
                               {"removed", variant.removed}});
  return fields;
}

Variant variant_from(const Json& record) {
  Variant variant{.number = record.at("number").as_int(),
                  .folder = record.at("folder").as_string(),
                  .cost = record.at("cost").as_number(),
                  .input_tokens = record.at("input_tokens").as_int(),
                  .output_tokens = record.at("output_tokens").as_int(),
                  .permissions = record.at("permissions").as_array(),
                  .order = record.at("order").as_int(),
                  .must_stop = record.at("must_stop").as_bool(),
                  .removed = record.at("removed").as_bool()};
  for (const auto& [name, member] : kTexts)
    variant.*member = record.at(name).is_null() ? "" : record.at(name).as_string();
  return variant;
}

std::string clean_prompt(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr std::size_t kLongest = 256 << 10;
  if (text.size() > kLongest)
    throw UsageError("the prompt is longer than 256 KiB. Commit it as a file, and name that.");
  if (text.find('\0') != std::string_view::npos) throw UsageError("the prompt must be UTF-8 text");
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::string prompt;
  for (const char c : valid_utf8(trim(text))) {
    if (c == '\n' && prompt.ends_with('\r')) prompt.pop_back();
    prompt += c;
  }
  if (prompt.empty()) throw UsageError("the prompt is empty");
  return prompt;
}

std::string branch_name(const std::string& title, const std::string& mark, std::int64_t number) {
  constexpr std::size_t kLongest = 32;
  std::string letters = to_lower(title), name = "task";
  for (char& c : letters) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0) c = ' ';
  }
  for (const std::string_view word : split(letters, ' ')) {
    if (name.size() + word.size() >= kLongest) break;
    name += "-" + std::string(word);
  }
  return name + "-" + mark + "-" + std::to_string(number);
}

}  // namespace odh::tasks
