#include "plugin_host/services.h"

#include <algorithm>
#include <climits>
#include <odh/types.hpp>

#include "base/error.h"
#include "base/spawn.h"

namespace odh::plugin_host {
namespace {

int32_t run(const odh_host*, const odh_spawn_request* request, odh_spawn_result* result,
            const odh_sink* error) noexcept {
  return sdk::to_status(error, [&] {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of the pointer is what is meant.
    if (!ODH_HAS(odh_spawn_request, request, files) || !ODH_HAS(odh_spawn_result, result, err)) {
      throw Error(ODH_SPAWN_ID ": a struct_size is too small");
    }
    const Strings argv = sdk::copy(request->argv);
    if (argv.empty() || !argv.front().starts_with('/') || request->timeout_ms == 0) {
      throw Error(ODH_SPAWN_ID " needs a program's absolute path and a timeout");
    }
    const int timeout_ms = std::min<std::uint32_t>(request->timeout_ms, INT_MAX);
    const Captured child =
        run_captured(argv, sdk::copy(request->env), timeout_ms, {}, sdk::copy(request->files));
    result->exit_status = child.status;
    result->timed_out = child.timed_out ? 1 : 0;
    sdk::write(result->out, child.out);
    sdk::write(result->err, child.err);
  });
}

constexpr odh_spawn kSpawn{sizeof(odh_spawn), 0, run};

}  // namespace

Services::Services(const Install& install, std::string search_path)
    : search_path_(std::move(search_path)),
      libexec_dir_(install.libexec_dir()),
      share_dir_(install.share_dir()),
      host_{sizeof host_, ODH_ABI_MINOR, this, query},
      locations_{sizeof locations_, 0, sdk::borrow(libexec_dir_), sdk::borrow(share_dir_), find} {}

const void* Services::query(const odh_host* host, odh_str id) noexcept {
  if (sdk::view(id) == ODH_SPAWN_ID) return &kSpawn;
  if (sdk::view(id) == ODH_LOCATIONS_ID) return &static_cast<Services*>(host->context)->locations_;
  return nullptr;
}

int32_t Services::find(const odh_host* host, odh_str name, const odh_sink* path,
                       const odh_sink* error) noexcept {
  return sdk::to_status(error, [&] {
    const auto* self = static_cast<const Services*>(host->context);
    if (const auto found = find_program(sdk::view(name), self->search_path_)) {
      sdk::write(path, *found);
    }
  });
}

}  // namespace odh::plugin_host
