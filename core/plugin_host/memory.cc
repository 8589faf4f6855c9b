#include "plugin_host/memory.h"

#include <algorithm>
#include <cstdlib>

#include "base/clock.h"
#include "base/path.h"
#include "plugin_host/boot_id.h"

namespace odh::plugin_host {
namespace {

constexpr std::int64_t kFailedProbeMs = 60'000;
constexpr std::size_t kMostProbesOfAFile = 16;

std::string text_of(const FileStamp& stamp) {
  return join({std::to_string(stamp.device), std::to_string(stamp.inode),
               std::to_string(stamp.size), std::to_string(stamp.changed_ns)},
              ":");
}

std::string hash_of(const std::string& context) {
  return std::to_string(std::hash<std::string>()(context));
}

}  // namespace

void Memory::refresh() {
  const std::lock_guard lock(mutex_);
  load();
}

std::optional<Inspection> Memory::inspection(const std::string& path, const FileStamp& stamp) {
  const std::lock_guard lock(mutex_);
  const auto found = records_.find(path);
  if (found == records_.end() || found->second.stamp != text_of(stamp)) return std::nullopt;
  return found->second.inspection;
}

void Memory::remember(const std::string& path, const FileStamp& stamp,
                      const Inspection& inspection) {
  const std::lock_guard lock(mutex_);
  load();
  Record& record = records_[path];
  if (record.stamp != text_of(stamp)) record = {text_of(stamp)};
  record.inspection = inspection;
  save();
}

std::optional<Probe> Memory::probe(const std::string& path, const std::string& context) {
  const std::lock_guard lock(mutex_);
  const auto record = records_.find(path);
  if (record == records_.end()) return std::nullopt;
  const auto found = record->second.probes.find(hash_of(context));
  if (found == record->second.probes.end()) return std::nullopt;
  const Verdict& verdict = found->second;
  if (!verdict.works && std::abs(unix_time_ms() - verdict.time_ms) > kFailedProbeMs) {
    return std::nullopt;
  }
  return Probe{.works = verdict.works, .enforces = verdict.enforces};
}

void Memory::remember(const std::string& path, const std::string& context, const Probe& probe) {
  const std::lock_guard lock(mutex_);
  load();
  const auto record = records_.find(path);
  if (record == records_.end()) return;
  auto& probes = record->second.probes;
  if (probes.size() >= kMostProbesOfAFile) probes.clear();
  probes[hash_of(context)] = {probe.works, probe.enforces, unix_time_ms()};
  save();
}

bool Memory::has_failures() {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(records_, [](const auto& entry) {
    return !entry.second.inspection.problem.empty() ||
           std::ranges::any_of(entry.second.probes, [](auto& it) { return !it.second.works; });
  });
}

void Memory::forget_failures() {
  const std::lock_guard lock(mutex_);
  load();
  std::erase_if(records_, [](auto& entry) { return !entry.second.inspection.problem.empty(); });
  for (auto& [path, record] : records_) {
    std::erase_if(record.probes, [](auto& it) { return !it.second.works; });
  }
  save();
}

void Memory::forget_probes() {
  const std::lock_guard lock(mutex_);
  load();
  for (auto& [path, record] : records_) record.probes.clear();
  save();
}

const std::string& Memory::epoch() {
  if (epoch_.empty()) epoch_ = boot_id() + " " + text_of(stamp_of(inspector_program(install_)));
  return epoch_;
}

void Memory::load() {
  const FileStamp stamp = stamp_of(file_);
  if (std::exchange(loaded_, stamp) == stamp) return;
  try {
    const Json json = parse_json(read_file(file_, 1 << 20).value_or(""));
    if (json.at("epoch").as_string() != epoch()) return;
    std::map<std::string, Record> records;
    for (const auto& [path, item] : json.at("files").as_object()) {
      Record record{item.at("stamp").as_string(), Inspection::from_json(item.at("inspection"))};
      for (const auto& [context, it] : item.at("probes").as_object()) {
        record.probes[context] = {it.at("works").as_bool(), it.at("enforces").as_strings(),
                                  it.at("time_ms").as_int()};
      }
      records[path] = std::move(record);
    }
    records_ = std::move(records);
  } catch (const Error&) {
    return;
  }
}

void Memory::save() {
  std::erase_if(records_, [](auto& it) { return text_of(stamp_of(it.first)) != it.second.stamp; });
  Json::Object files;
  for (const auto& [path, record] : records_) {
    Json::Object probes;
    for (const auto& [context, it] : record.probes) {
      probes.emplace_back(
          context,
          Json::Object{{"works", it.works}, {"enforces", it.enforces}, {"time_ms", it.time_ms}});
    }
    files.emplace_back(path, Json::Object{{"stamp", record.stamp},
                                          {"inspection", record.inspection.to_json()},
                                          {"probes", probes}});
  }
  try {
    make_folders(std::string(parent_of(file_)));
    replace_file(file_, Json(Json::Object{{"epoch", epoch()}, {"files", files}}).dump());
    loaded_ = stamp_of(file_);
  } catch (const Error&) {
    return;
  }
}

}  // namespace odh::plugin_host
