#include "cli/linux/task_diff.h"

#include <cstdio>

#include "cli/report.h"

namespace odh::cli {
namespace {

/// Keeps its tabs.
void print_patch_line(std::string_view line) {
  std::string safe;
  for (std::size_t tab = 0; (tab = line.find('\t')) != std::string_view::npos;) {
    safe += printable(line.substr(0, tab)) + "\t";
    line.remove_prefix(tab + 1);
  }
  std::puts((safe + printable(line)).c_str());
}

}  // namespace

void print_changes(const Json& changes) {
  if (changes.at("files").as_array().empty()) print_lines("Nothing has changed.");
  for (const Json& file : changes.at("files").as_array()) {
    const std::string &status = file.at("status").as_string(), &path = file.at("path").as_string();
    const std::string& old_path = status == "renamed" ? file.at("old_path").as_string() : path;
    print_lines("--- " + (status == "added" ? "/dev/null" : "a/" + printable(old_path)));
    print_lines("+++ " + (status == "deleted" ? "/dev/null" : "b/" + printable(path)));
    for (const std::string_view line : split(file.at("patch").as_string(), '\n'))
      print_patch_line(line);
    if (file.at("binary").as_bool()) print_lines("The file is binary.");
    if (file.at("truncated").as_bool()) print_lines("The rest of this file's changes is left out.");
  }
  if (changes.at("truncated").as_bool()) print_lines("More files have changed than are shown.");
}

bool print_all_changes(const environments::Context& context, const tasks::Task& task, bool json) {
  Json::Array all;
  bool complete = true;
  for (const tasks::Variant& variant : task.variants) {
    if (!json) print_lines("Variant " + std::to_string(variant.number) + ":");
    try {
      Json changes = tasks::changes_of(context, task, variant.number);
      if (!json) print_changes(changes);
      changes.as_object().emplace_back("number", variant.number);
      all.push_back(std::move(changes));
    } catch (const Error& error) {
      if (!json) print_lines(error.what());
      all.emplace_back(Json::Object{{"number", variant.number}, {"error", error.what()}});
      complete = false;
    }
  }
  if (json) print_json(Json::Object{{"variants", all}});
  return complete;
}

}  // namespace odh::cli
