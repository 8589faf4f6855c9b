#include "tasks/turns.h"

#include "base/pause.h"
#include "tasks/task.h"

namespace odh::tasks {
namespace {

constexpr std::int64_t kCharge = 0, kOpen = 1;

std::string file_of(const Locations& locations) {
  return locations.state_dir + "/tasks.lock";
}

}  // namespace

LockFile take_charge(const Locations& locations) {
  LockFile file(file_of(locations));
  file.lock(kCharge);
  return file;
}

std::optional<LockFile> try_to_take_charge(const Locations& locations) {
  LockFile file(file_of(locations));
  return file.try_lock(kCharge) ? std::optional(std::move(file)) : std::nullopt;
}

void open_for_orders(const LockFile& charge) {
  charge.lock(kOpen);
}

bool is_served(const Locations& locations) {
  const auto file = LockFile::watch(file_of(locations));
  return file && file->find_locked(kOpen, 1);
}

LockFile take_turn(const Locations& locations, std::int64_t task, std::int64_t number,
                   const std::stop_token& stop) {
  LockFile file(file_of(locations));
  file.lock(task * (kMostVariants + 1) + number, stop);
  return file;
}

void pause(int ms, const std::stop_token& stop) {
  if (!pause_for(ms, stop)) throw Error("cancelled");
}

}  // namespace odh::tasks
