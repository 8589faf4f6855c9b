#include "cli/linux/task_report.h"

#include <array>
#include <cstdio>

#include "cli/report.h"

namespace odh::cli {
namespace {

using tasks::Task;
using tasks::Variant;

std::string dollars(double amount) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "$%.3f", amount);
  return text.data();
}

std::string or_else(const std::string& text, const char* usual) {
  return text.empty() ? usual : text;
}

void print_needs(const Task& task, const Variant& variant) {
  const std::string number = std::to_string(variant.number), name = "Variant " + number,
                    both = std::to_string(task.id) + " " + number;
  if (!variant.failure.empty()) print_lines(name + ": " + printable(variant.failure));
  if (task.can_retry(variant)) print_lines("  odh task retry " + both);
  if (variant.step == "approval") {
    print_lines(name + " needs approval of its container's settings:\n  odh review " +
                shell_quote(variant.folder));
  }
  for (const Json& asked : variant.permissions) {
    print_lines(name + " asks for " +
                printable(asked.at("action").as_string() + ": " +
                          join(asked.at("resources").as_strings(), ", ")));
    print_lines("  odh task answer " + both + " " + asked.at("id").as_string() +
                " once|always|reject");
  }
  if (variant.activity == "waiting" && variant.permissions.empty())
    print_lines(name + " has a question. Open its OpenCode from the dashboard.");
  if (variant.step == "picked" && task.state == "picked")
    print_lines(name + " is ready to merge:\n  git merge " + shell_quote(variant.branch));
}

}  // namespace

std::string status_of(const Variant& variant) {
  if (variant.step == "approval") return "needs approval";
  if (variant.is_starting() && variant.step != "queued") return "starting " + variant.step;
  return variant.activity.empty() ? variant.step : variant.activity;
}

void print_tasks(const std::vector<Task>& all) {
  if (all.empty()) return print_lines("There are no tasks. Start one with `odh task new PROMPT`.");
  std::vector<Strings> rows = {{"ID", "STATE", "VARIANTS", "PROJECT", "TITLE"}};
  for (const Task& task : all) {
    Strings statuses;
    for (const Variant& variant : task.variants) statuses.push_back(status_of(variant));
    rows.push_back(
        {std::to_string(task.id), task.state, join(statuses, ", "), task.project, task.title()});
  }
  print_rows(rows);
}

void print_task(const Task& task) {
  print_lines("Task " + std::to_string(task.id) + " (" + task.state + "): " + task.title());
  std::vector<Strings> rows = {
      {"VARIANT", "STATUS", "MODEL", "AGENT", "NODE", "COST", "TOKENS IN/OUT", "BRANCH"}};
  for (const Variant& it : task.variants) {
    const bool removed = task.state == "dismissed" && it.path.empty();
    rows.push_back({std::to_string(it.number), removed ? "removed" : status_of(it),
                    or_else(it.model, "default"), or_else(it.agent, "default"),
                    or_else(it.node, "local"), dollars(it.cost),
                    std::to_string(it.input_tokens) + "/" + std::to_string(it.output_tokens),
                    it.branch});
  }
  print_rows(rows);
  for (const Variant& variant : task.variants) print_needs(task, variant);
}

}  // namespace odh::cli
