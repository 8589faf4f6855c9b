#pragma once

#include <optional>
#include <stop_token>

#include "base/file_lock.h"
#include "base/locations.h"

// Which process may work on tasks. Each lock lasts as long as its object, or its process.
namespace odh::tasks {

/// Held by the server for all its life, and by whoever clears up after one.
LockFile take_charge(const Locations& locations);
std::optional<LockFile> try_to_take_charge(const Locations& locations);

/// Says that whoever has this charge now takes orders.
void open_for_orders(const LockFile& charge);
bool is_served(const Locations& locations);

/// Waits for the turn to decide on a task (`number` 0), or to start or stop one of its variants.
LockFile take_turn(const Locations& locations, std::int64_t task, std::int64_t number,
                   const std::stop_token& stop);

/// Throws Error if it is stopped.
void pause(int ms, const std::stop_token& stop);

}  // namespace odh::tasks
