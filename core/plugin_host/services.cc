#include "plugin_host/services.h"

#include <algorithm>
#include <cctype>
#include <climits>
#include <odh/types.hpp>

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "base/spawn.h"
#include "plugin_host/runtime_services.h"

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
    if (argv.empty() || !is_absolute(with_slashes(argv.front())) || request->timeout_ms == 0) {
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

ProgramSearch ProgramSearch::for_plugin(const std::string& name, const Environment& env) {
  std::string variable = name + "_PATH";
  for (char& c : variable)
    c = c == '-' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  ProgramSearch search{env.get("PATH"), name, variable, with_slashes(env.get(variable))};
  if (!is_absolute(search.own_path)) return search;
  const ResolvedPath own = resolve_path(search.own_path);
  for (const std::string& folder : env.distrusted()) {
    if (own.passes_through(folder)) search.exposed_in = folder;
  }
  return search;
}

Services::Services(const Install& install, ProgramSearch search)
    : search_(std::move(search)),
      libexec_dir_(install.libexec_dir()),
      share_dir_(install.share_dir()),
      host_{sizeof host_, ODH_ABI_MINOR, this, query},
      locations_{sizeof locations_, 0, sdk::borrow(libexec_dir_), sdk::borrow(share_dir_), find} {}

const void* Services::query(const odh_host* host, odh_str id) noexcept {
  if (sdk::view(id) == ODH_SPAWN_ID) return &kSpawn;
  if (sdk::view(id) == ODH_PROCESS_ID) return process_service();
  if (sdk::view(id) == ODH_JSON_ID) return json_service();
  if (sdk::view(id) == ODH_LOCATIONS_ID) return &static_cast<Services*>(host->context)->locations_;
  return nullptr;
}

int32_t Services::find(const odh_host* host, odh_str name, const odh_sink* path,
                       const odh_sink* error) noexcept {
  return sdk::to_status(error, [&] {
    const ProgramSearch& search = static_cast<const Services*>(host->context)->search_;
    if (sdk::view(name) == search.own_name && !search.own_path.empty()) {
      // A relative path could lead to a program that the workspace supplies.
      const ResolvedPath own =
          is_absolute(search.own_path) ? resolve_path(search.own_path) : ResolvedPath();
      if (own.type != FileType::file)
        throw Error(search.own_variable +
                    " is not the absolute path of a file: " + search.own_path);
      if (!search.exposed_in.empty()) {
        throw Error(search.own_variable + " leads into " + search.exposed_in +
                    ", where a command could replace the program. Install it elsewhere");
      }
      sdk::write(path, own.real);
    } else if (const auto found = find_program(sdk::view(name), search.path)) {
      sdk::write(path, *found);
    }
  });
}

}  // namespace odh::plugin_host
