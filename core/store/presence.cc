#include "store/presence.h"

#include "base/error.h"
#include "base/random.h"
#include "base/wire.h"

// An id is the offset of a locked byte in an empty file. The kernel unlocks it when its owner dies.
namespace odh::store {

Presence::Presence(const std::string& path) : file_(path) {
  id_ = static_cast<std::int64_t>(wire::decode<std::uint64_t>(random_bytes(sizeof id_)) >> 2);
  file_.lock(id_);
}

bool Presence::is_present(std::int64_t id) const try {
  return id == id_ || file_.find_locked(id, 1).has_value();
} catch (const SystemError&) {
  return true;  // In doubt, its runs are not written off.
}

}  // namespace odh::store
