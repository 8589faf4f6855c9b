#include <algorithm>

#include "cli/containers.h"
#include "cli/linux/attendant.h"
#include "cli/linux/task_diff.h"
#include "cli/linux/task_report.h"
#include "cli/linux/task_wait.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "tasks/orders.h"
#include "tasks/runner.h"
#include "tasks/turns.h"

namespace odh::cli {
namespace {

using environments::Context;
using tasks::Board;
using tasks::Task;
using tasks::Variant;

/// With no server, no variant is starting any more.
void clear_up(const Context& context) {
  if (const auto charge = tasks::try_to_take_charge(context.locations))
    tasks::fail_interrupted(context);
}

template <int (*work)(const Invocation&, const Context&)>
int on_tasks(const Invocation& call) {
  Services services(call.locations);
  Attendant attendant(call, services);
  // A prompt may still be being typed.
  if (call.value("PROMPT") != "-") attendant.cancel_on_signals();
  clear_up(attendant.context);
  return work(call, attendant.context);
}

Task task_in(const Invocation& call, const Context& context) {
  return Board(context.database).get(call.number("ID", 1, INT64_MAX).value());
}

std::int64_t number_in(const Invocation& call) {
  return call.number("VARIANT", 1, tasks::kMostVariants).value();
}

int report(const Invocation& call, const Task& task) {
  call.json ? print_json(to_json(task)) : print_task(task);
  return 0;
}

Variant variant_from_flag(const std::string& text) {
  Variant variant;
  const std::map<std::string, std::string*, std::less<>> fields = {
      {"model", &variant.model}, {"agent", &variant.agent}, {"node", &variant.node}};
  for (const std::string_view part : split(text, ',')) {
    const std::size_t equals = part.find('=');
    const auto field = fields.find(trim(part.substr(0, equals)));
    if (equals == std::string_view::npos || field == fields.end() || !field->second->empty()) {
      throw UsageError("--variant cannot be " + printable(shell_quote(text)) +
                       ". Give any of model=PROVIDER/MODEL,agent=NAME,node=NAME, once each.");
    }
    *field->second = trim(part.substr(equals + 1));
  }
  return variant;
}

int wait_for(const Invocation& call, const Context& context, const Task& started) {
  const Task task = await_task(context, started);
  report(call, task);
  const auto any = [&](const auto& is_so) { return std::ranges::any_of(task.variants, is_so); };
  if (any([](const Variant& it) { return it.step == "approval"; })) return kNeedsApproval;
  return any([](const Variant& it) { return status_of(it) == "failed"; }) ? 1 : 0;
}

int create(const Invocation& call, const Context& context) {
  constexpr std::size_t kMostRead = 1 << 20;
  const std::string folder = folder_given(call, "--dir");
  tasks::Order order{environments::checkout_around(context, folder), call.value("PROMPT"),
                     call.value("--from"), call.value("--name")};
  for (const std::string& text : call.values("--variant"))
    order.variants.push_back(variant_from_flag(text));
  if (order.prompt == "-") order.prompt = read_up_to(0, kMostRead);
  const Task task = tasks::create(context, std::move(order));
  return call.has("--wait") ? wait_for(call, context, task) : report(call, task);
}

void say_if_stale(const Context& context, const std::vector<Task>& shown) {
  if (std::ranges::count(shown, "open", &Task::state) != 0 && !tasks::is_served(context.locations))
    context.progress.say("odh's server is not running, so this is how it last saw the agents.\n");
}

int list(const Invocation& call, const Context& context) {
  const std::vector<Task> all = Board(context.database).all();
  say_if_stale(context, all);
  Json::Array described;
  for (const Task& task : all) described.push_back(to_json(task));
  call.json ? print_json(Json::Object{{"tasks", described}}) : print_tasks(all);
  return 0;
}

int show(const Invocation& call, const Context& context) {
  const Task task = task_in(call, context);
  say_if_stale(context, {task});
  return call.has("--wait") ? wait_for(call, context, task) : report(call, task);
}

int diff(const Invocation& call, const Context& context) {
  const Task task = task_in(call, context);
  if (!call.has("VARIANT")) return print_all_changes(context, task, call.json) ? 0 : 1;
  const Json changes = tasks::changes_of(context, task, number_in(call));
  return call.json ? print_json(changes) : print_changes(changes), 0;
}

int pick(const Invocation& call, const Context& context) {
  return report(call, tasks::pick(context, task_in(call, context).id, number_in(call)));
}

int dismiss(const Invocation& call, const Context& context) {
  return report(call, tasks::dismiss(context, task_in(call, context).id, call.has("--force")));
}

int retry(const Invocation& call, const Context& context) {
  const Task task = tasks::retry(context, task_in(call, context).id, number_in(call));
  return call.has("--wait") ? wait_for(call, context, task) : report(call, task);
}

int answer(const Invocation& call, const Context& context) {
  tasks::answer(context, task_in(call, context).variant(number_in(call)), call.value("PERMISSION"),
                call.value("CHOICE"));
  return print_lines("Answered."), 0;
}

}  // namespace

Commands task_commands() {
  const Positional id{"ID", "The task's number", true}, variant{"VARIANT", "From 1", true};
  const Option wait{"--wait", "", "Wait until each variant has ended or needs you"};
  const auto command = [](const char* words, const char* summary, auto run,
                          const std::vector<Positional>& positionals,
                          const std::vector<Option>& options = {}) {
    return Command{.name = words,
                   .summary = summary,
                   .options = options,
                   .positionals = positionals,
                   .json = true,
                   .run = run};
  };
  return {
      {.name = "task", .summary = "Try one prompt several ways at once, and keep the best"},
      command("task new", "Give each variant a branch, a container and the prompt",
              on_tasks<create>, {{"PROMPT", "For the agents; - reads it from stdin", true}},
              {{"--variant", "SETTINGS", "Once for each: model=PROVIDER/MODEL,agent=NAME,node=NAME",
                false, true},
               {"--dir", "DIR", "The checkout; by default the one around the current folder"},
               {"--from", "REF", "The commit to start from; by default its HEAD"},
               {"--name", "NAME", "Which of several configs: its folder in .devcontainer"},
               wait}),
      command("task list", "List the tasks", on_tasks<list>, {}),
      command("task show", "Show a task's variants", on_tasks<show>, {id}, {wait}),
      command("task diff", "Show what a task's variants have changed", on_tasks<diff>,
              {id, {"VARIANT", "By default, each"}}),
      command("task pick", "Commit one variant's work to its branch, and stop the others",
              on_tasks<pick>, {id, variant}),
      command("task dismiss", "Stop all variants, and remove those that hold no work",
              on_tasks<dismiss>, {id}, {{"--force", "", "Remove all but a picked one"}}),
      command("task retry", "Go on with a variant that has failed or been stopped", on_tasks<retry>,
              {id, variant}, {wait}),
      {.name = "task answer",
       .summary = "Answer a variant's permission request",
       .positionals = {id,
                       variant,
                       {"PERMISSION", "As `odh task show` has it", true},
                       {"CHOICE", "once, always or reject", true, {"once", "always", "reject"}}},
       .run = on_tasks<answer>},
  };
}

}  // namespace odh::cli
