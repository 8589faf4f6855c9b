#include "plugin_host/plugin_file.h"

#include <odh/sandbox.h>

#include <algorithm>
#include <map>

#include "base/path.h"

namespace odh::plugin_host {
namespace {

using State = PluginFile::State;

std::string_view stem_of(std::string_view path) {
  return name_of(path.substr(0, path.rfind('.')));
}

Json probe_json(const Probe& probe) {
  return Json::Object{{"works", probe.works},
                      {"detail", probe.detail},
                      {"fix", probe.fix},
                      {"enforces", probe.enforces}};
}

}  // namespace

void judge(PluginFiles& files) {
  std::map<std::string_view, const PluginFile*> owners;
  for (PluginFile& file : files) {
    if (file.about.name.empty()) file.about.name = stem_of(file.path);
    if (!file.about.problem.empty()) {
      file.state = State::broken;
    } else if (const auto [owner, first] = owners.emplace(file.about.name, &file); !first) {
      file.state = State::duplicate;
      file.about.problem = "its name is a duplicate: " + owner->second->path + " has it too";
      file.about.fix = "Remove one of the two files.";
    }
  }
}

const PluginFile* find_named(const PluginFiles& files, const std::string& name,
                             std::string_view interface) {
  const PluginFile* found = nullptr;
  for (const PluginFile& file : files) {
    if (file.state == State::ok) {
      if (file.about.name == name && file.about.offers(interface)) found = &file;
    } else if (file.about.name == name || stem_of(file.path) == name) {
      throw Error(unusable(file, file.about.problem, file.about.fix));
    }
  }
  return found;
}

std::string unknown_plugin(const PluginFiles& files, const std::string& name,
                           std::string_view interface) {
  Strings known;
  for (const PluginFile& file : files) {
    if (file.state == State::ok && file.about.offers(interface)) known.push_back(file.about.name);
  }
  return "no plugin named \"" + printable(name) + "\" offers " + std::string(interface) +
         (known.empty() ? ". Install it" : ". Install it, or choose from: " + join(known, ", ")) +
         ". `odh plugins` lists every file.";
}

std::string unusable(const PluginFile& file, const std::string& problem, const std::string& fix) {
  return "the plugin \"" + printable(file.about.name) + "\" (" + printable(file.path) +
         ") cannot be used: " + problem + (problem.ends_with('.') ? "" : ".") +
         (fix.empty() ? "" : " " + fix);
}

std::vector<const PluginFile*> by_priority(const PluginFiles& files) {
  std::vector<const PluginFile*> order;
  for (const PluginFile& file : files) {
    if (file.state == State::ok && file.about.offers(ODH_SANDBOX_ID) && file.about.priority > 0) {
      order.push_back(&file);
    }
  }
  std::ranges::stable_sort(order, std::greater(), [](auto* it) { return it->about.priority; });
  return order;
}

std::vector<const PluginFile*> runtimes_by_priority(const PluginFiles& files, bool companions) {
  std::vector<const PluginFile*> order;
  for (const PluginFile& file : files) {
    const auto& runtime = file.about.runtime;
    if (file.state == State::ok && runtime.priority > 0 && runtime.companion == companions) {
      order.push_back(&file);
    }
  }
  std::ranges::stable_sort(order, std::greater(),
                           [](auto* it) { return it->about.runtime.priority; });
  return order;
}

const char* state_name(State state) {
  if (state == State::ok) return "ok";
  return state == State::broken ? "broken" : "duplicate";
}

Json to_json(const PluginFiles& files) {
  Json::Array items;
  for (const PluginFile& file : files) {
    Json::Object item = file.about.to_json().as_object();
    item.insert(item.end(), {{"file", file.path},
                             {"source", file.source},
                             {"state", state_name(file.state)},
                             {"probe", file.probe ? probe_json(*file.probe) : Json()}});
    items.emplace_back(std::move(item));
  }
  return items;
}

}  // namespace odh::plugin_host
