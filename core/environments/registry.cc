#include "environments/registry.h"

#include "base/error.h"
#include "store/decode.h"
#include "store/doorbell.h"

namespace odh::environments {
namespace {

using store::Row;

const std::string kColumns =
    "id, project, folder, config_name, made, blocked_action, blocked_on, failure, node, place";

Json to_json(const std::optional<Made>& made) {
  if (!made) return {};
  return Json::Object{{"runtime", made->runtime},
                      {"container", made->container},
                      {"image", made->image},
                      {"user", made->user},
                      {"folder", made->folder},
                      {"devcontainer_id", made->devcontainer_id},
                      {"settings", made->settings},
                      {"access", made->access},
                      {"mounts", made->mounts},
                      {"effects", approvals::to_json(made->effects)},
                      {"checkout_inode", made->checkout_inode},
                      {"steps_done", made->steps_done},
                      {"started", made->started},
                      {"prepared", made->prepared}};
}

std::optional<Made> made_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  const auto text = [&](const char* key) { return json.at(key).as_string(); };
  return Made{text("runtime"),
              text("container"),
              text("image"),
              text("user"),
              text("folder"),
              text("devcontainer_id"),
              json.at("settings"),
              text("access"),
              text("mounts"),
              approvals::changes_from(json.at("effects")),
              json.at("checkout_inode").as_int(),
              json.at("steps_done").as_int(),
              text("started"),
              text("prepared")};
}

store::RowReader into(std::vector<Record>& records) {
  return [&records](const Row& row) {
    records.push_back({row.text(0), row.text(1), row.text(2), row.text(3),
                       store::decode(row.text(4), made_from), row.text(5), row.text(6), row.text(7),
                       row.text(8), row.text(9)});
  };
}

}  // namespace

Project Registry::add_project(const std::string& path) {
  Project project{.path = path};
  database_.execute(
      "INSERT INTO projects (path) SELECT ?1 WHERE ?1 NOT IN (SELECT path FROM projects)", {path});
  database_.query("SELECT id FROM projects WHERE path = ?", {path},
                  [&](const Row& row) { project.id = row.integer(0); });
  store::ring(database_);
  return project;
}

bool Registry::remove_project(const std::string& path) {
  bool removed = false;
  database_.transaction([&] {
    for (const Record& record : all()) {
      if (record.project != path) continue;
      throw Error("the project still has an environment. First run: odh rm " +
                  shell_quote(record.folder));
    }
    removed = database_.execute("DELETE FROM projects WHERE path = ?", {path}) != 0;
  });
  store::ring(database_);
  return removed;
}

std::vector<Project> Registry::projects() {
  std::vector<Project> projects;
  database_.query("SELECT id, path FROM projects ORDER BY path", {},
                  [&](const Row& row) { projects.push_back({row.integer(0), row.text(1)}); });
  return projects;
}

Record Registry::add(const checkouts::Checkout& checkout) {
  std::optional<Record> record = find(checkout.id);
  if (record && record->project == checkout.project) return *record;
  database_.transaction([&] {
    add_project(checkout.project);
    database_.execute(
        "INSERT INTO environments (id, project, folder) VALUES (?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET project = excluded.project",
        {checkout.id, checkout.project, checkout.folder});
    record = find(checkout.id);
  });
  store::ring(database_);
  return record.value();
}

std::optional<Record> Registry::find(const std::string& id) {
  std::vector<Record> records;
  database_.query("SELECT " + kColumns + " FROM environments WHERE id = ?", {id}, into(records));
  return records.empty() ? std::nullopt : std::optional(std::move(records.front()));
}

std::vector<Record> Registry::all() {
  std::vector<Record> records;
  database_.query("SELECT " + kColumns + " FROM environments ORDER BY folder", {}, into(records));
  return records;
}

void Registry::save(Record record) {
  database_.transaction([&] {
    const std::optional<Made> stored = find(record.id).value_or(Record()).made;
    if (stored && record.made && stored->container == record.made->container) {
      record.made->steps_done = stored->steps_done;
      record.made->started = stored->started;
      record.made->prepared = stored->prepared;
    }
    database_.execute(
        "UPDATE environments SET config_name = ?, made = ?, blocked_action = ?, blocked_on = ?,"
        " failure = ?, node = ?, place = ? WHERE id = ?",
        {record.config_name, to_json(record.made).dump(), record.blocked_action, record.blocked_on,
         record.failure, record.node, record.place, record.id});
  });
  store::ring(database_);
}

void Registry::save_progress(const Record& record) {
  database_.execute(
      "UPDATE environments SET made = ?, failure = ? WHERE id = ? AND json_extract(made, "
      "'$.container') = ?",
      {to_json(record.made).dump(), record.failure, record.id, record.made.value().container});
  store::ring(database_);
}

void Registry::remove(const std::string& id) {
  database_.execute("DELETE FROM environments WHERE id = ?", {id});
  store::ring(database_);
}

std::vector<Record> Registry::unblock(const std::string& fingerprint) {
  std::vector<Record> records;
  database_.transaction([&] {
    database_.query("SELECT " + kColumns + " FROM environments WHERE blocked_on = ?", {fingerprint},
                    into(records));
    database_.execute(
        "UPDATE environments SET blocked_action = '', blocked_on = '' WHERE blocked_on = ?",
        {fingerprint});
  });
  store::ring(database_);
  return records;
}

}  // namespace odh::environments
