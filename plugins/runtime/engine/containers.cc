#include <algorithm>

#include "common/words.h"
#include "engine/api.h"
#include "engine/operations.h"

namespace odh::runtime {
namespace {

std::string filter_for(const std::string& name) {
  return label_filter(ODH_LABEL_WORKLOAD "=" + name);
}

bool is_main(const json::value& labels, const std::string& image) {
  const std::string claimed = text_of(labels, ODH_LABEL_IMAGE);
  const auto digits = [](const std::string& id) { return id.substr(id.find(':') + 1); };
  return text_of(labels, ODH_LABEL_ROLE) == "main" && !claimed.empty() &&
         digits(claimed) == digits(image);
}

bool is_main(const json::value& summary) {
  return is_main(member(summary, "Labels"), text_of(summary, "ImageID"));
}

/// Summaries, in the order of starting: the oldest first, and main containers last.
json::array containers_matching(const Engine& engine, const std::string& filter) {
  json::array found = items_of(get(engine, "/containers/json?all=1&" + filter, "list containers"));
  std::reverse(found.begin(), found.end());
  std::stable_partition(found.begin(), found.end(), [](auto& it) { return !is_main(it); });
  return found;
}

json::value main_container(const Engine& engine, const std::string& name) {
  // It has the workload's name unless the config chose another, and listing takes longer.
  json::value record = container_record(engine, name);
  const json::value& labels = member(member(record, "Config"), "Labels");
  if (is_main(labels, text_of(record, "Image")) && text_of(labels, ODH_LABEL_WORKLOAD) == name)
    return record;
  const json::array found = containers_matching(engine, filter_for(name));
  if (found.empty() || !is_main(found.back())) return {};
  return container_record(engine, text_of(found.back(), "Id"));
}

std::string detail_of(const json::value& state) {
  std::string status = text_of(state, "Status"), error = text_of(state, "Error");
  if (status == "running") return "";
  if (!error.empty()) return error;
  if (is_set(state, "OOMKilled")) return "it ran out of memory";
  if (status != "exited") return "it is " + status;
  return "it exited with status " + json::serialize(member(state, "ExitCode"));
}

void answer_with(const Engine& engine, const json::value& record) {
  if (record.is_null()) return;
  const json::value &config = member(record, "Config"), &state = member(record, "State");
  const std::string status = text_of(state, "Status");
  const char* not_running = status == "restarting" ? "starting" : "stopped";
  engine.call.answer(
      json::serialize(json::object{{"name", member(member(config, "Labels"), ODH_LABEL_WORKLOAD)},
                                   {"id", member(record, "Id")},
                                   {"state", status == "running" ? "running" : not_running},
                                   {"detail", detail_of(state)},
                                   {"started", member(state, "StartedAt")},
                                   {"user", member(config, "User")},
                                   {"labels", member(config, "Labels")},
                                   {"env", member(config, "Env")}}) +
      "\n");
}

std::string requested_name(const Engine& engine) {
  return text_of(read_request(engine.call.request(), {"name"}), "name");
}

std::string absent(const std::string& name) {
  return "there is no container for " + name + ". `odh up` makes one.";
}

/// What has gone already needs nothing done.
void change(const Engine& engine, const char* method, const std::string& path,
            const std::string& task) {
  Exchange exchange(engine, method, path);
  if (exchange.status() != 404) exchange.expect(task);
}

}  // namespace

json::value container_record(const Engine& engine, const std::string& id) {
  return get(engine, "/containers/" + url_encoded(id) + "/json", "inspect a container");
}

json::value present_container(const Engine& engine, const std::string& name) {
  json::value record = main_container(engine, name);
  require(!record.is_null(), absent(name));
  return record;
}

void inspect(const Engine& engine) {
  answer_with(engine, main_container(engine, requested_name(engine)));
}

void list(const Engine& engine) {
  read_request(engine.call.request(), {});
  for (const json::value& it : containers_matching(engine, label_filter(ODH_LABEL_WORKLOAD))) {
    if (is_main(it)) answer_with(engine, container_record(engine, text_of(it, "Id")));
  }
}

void start(const Engine& engine) {
  const std::string name = requested_name(engine);
  const json::array found = containers_matching(engine, filter_for(name));
  require(!found.empty() && is_main(found.back()), absent(name));
  for (const json::value& it : found) {
    const char* action = text_of(it, "State") == "paused" ? "/unpause" : "/start";
    Exchange(engine, "POST", "/containers/" + text_of(it, "Id") + action)
        .expect("start the container");
  }
}

void stop(const Engine& engine) {
  const json::array found = containers_matching(engine, filter_for(requested_name(engine)));
  for (auto it = found.rbegin(); it != found.rend(); ++it) {
    change(engine, "POST", "/containers/" + text_of(*it, "Id") + "/stop", "stop the container");
  }
}

void remove_container(const Engine& engine, const std::string& id, bool with_volumes) {
  change(engine, "DELETE", "/containers/" + id + (with_volumes ? "?force=1&v=1" : "?force=1"),
         "remove the container");
}

void remove(const Engine& engine) {
  const json::value request = read_request(engine.call.request(), {"name", "with_data"});
  const std::string filter = filter_for(text_of(request, "name"));
  const bool with_data = is_set(request, "with_data");
  const json::array found = containers_matching(engine, filter);
  for (auto it = found.rbegin(); it != found.rend(); ++it) {
    const std::string id = text_of(*it, "Id");
    // A service, such as a database, gets to save the data that stays.
    if (text_of(*it, "State") == "running") {
      change(engine, "POST",
             "/containers/" + id + (is_main(*it) || with_data ? "/stop?t=0" : "/stop"),
             "stop the container");
    }
    remove_container(engine, id,
                     with_data || text_of(member(*it, "Labels"), ODH_LABEL_TRANSIENT) == "true");
  }
  const json::value networks = get(engine, "/networks?" + filter, "list networks");
  for (const json::value& it : items_of(networks)) {
    // It stays if the user has joined a container of their own to it.
    const Exchange attempt(engine, "DELETE", "/networks/" + url_encoded(text_of(it, "Name")));
  }
  if (!with_data) return;
  const json::value volumes = get(engine, "/volumes?" + filter, "list volumes");
  for (const json::value& it : items_of(member(volumes, "Volumes"))) {
    change(engine, "DELETE", "/volumes/" + url_encoded(text_of(it, "Name")), "remove a volume");
  }
}

}  // namespace odh::runtime
