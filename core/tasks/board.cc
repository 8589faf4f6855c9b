#include "tasks/board.h"

#include "store/decode.h"
#include "store/doorbell.h"

namespace odh::tasks {
namespace {

using store::Row;

const std::string kSelect =
    "SELECT id, project, config_name, prompt, base, created_at, state, picked, details, changed"
    " FROM tasks JOIN variants ON task = id ";
constexpr int kDetails = 8, kChanged = 9;

/// A task's rows follow one another.
void take(std::vector<Task>& tasks, const Row& row) {
  if (tasks.empty() || tasks.back().id != row.integer(0)) {
    tasks.push_back({row.integer(0), row.text(1), row.text(2), row.text(3), row.text(4),
                     row.integer(5), row.text(6), row.integer(7)});
  }
  tasks.back().variants.push_back(store::decode(row.text(kDetails), variant_from));
}

std::string summary_of(const Task& task) {
  std::string summary = task.state;
  for (const Variant& variant : task.variants) summary += to_record(variant).dump();
  return summary;
}

}  // namespace

Task Board::add(Task task) {
  database_.transaction(
      [&] {
        task.id = database_.insert(
            "INSERT INTO tasks (project, config_name, prompt, base, created_at)"
            " VALUES (?, ?, ?, ?, ?)",
            {task.project, task.config_name, task.prompt, task.base, task.created_at});
        save(task);
      },
      store::Durability::synced);
  store::ring(database_);
  return task;
}

Task Board::get(std::int64_t id) {
  std::vector<Task> tasks;
  database_.query(kSelect + "WHERE id = ? ORDER BY number", {id},
                  [&](const Row& row) { take(tasks, row); });
  if (tasks.empty()) throw NoSuchTask("there is no such task. `odh task list` shows them.");
  return std::move(tasks.front());
}

std::vector<Task> Board::all() {
  std::vector<Task> tasks;
  database_.query(kSelect + "ORDER BY id DESC, number", {},
                  [&](const Row& row) { take(tasks, row); });
  return tasks;
}

Task Board::change(std::int64_t id, const std::function<void(Task&)>& edit) {
  Task task;
  bool changed = false;
  database_.transaction([&] {
    task = get(id);
    const std::string before = summary_of(task);
    edit(task);
    changed = summary_of(task) != before;
    if (changed) save(task);
  });
  if (changed) store::ring(database_);
  return task;
}

std::vector<Task> Board::changed_since(std::int64_t& mark) {
  std::vector<Task> tasks;
  database_.query(kSelect + "WHERE changed > ? ORDER BY changed, number", {mark},
                  [&](const Row& row) {
                    take(tasks, row);
                    mark = row.integer(kChanged);
                  });
  return tasks;
}

void Board::prune() {
  constexpr std::int64_t kKept = 50;
  database_.transaction([&] {
    database_.execute(
        "DELETE FROM tasks WHERE id IN (SELECT id FROM tasks WHERE state = 'dismissed' AND id NOT"
        " IN (SELECT task FROM variants WHERE json_extract(details, '$.path') IS NOT NULL)"
        " ORDER BY changed DESC LIMIT -1 OFFSET ?)",
        {kKept});
    database_.execute("DELETE FROM variants WHERE task NOT IN (SELECT id FROM tasks)");
  });
}

void Board::save(const Task& task) {
  database_.execute(
      "UPDATE tasks SET state = ?, picked = ?, changed = (SELECT max(changed) + 1 FROM tasks)"
      " WHERE id = ?",
      {task.state, task.picked, task.id});
  for (const Variant& variant : task.variants) {
    database_.execute("INSERT OR REPLACE INTO variants (task, number, details) VALUES (?, ?, ?)",
                      {task.id, variant.number, to_record(variant).dump()});
  }
}

}  // namespace odh::tasks
