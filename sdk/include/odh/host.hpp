// The host's services (services.h) in C++. Failures are exceptions.
#pragma once

#include "services.h"
#include "types.hpp"

namespace odh::sdk {

struct Command {
  Strings argv, env;
  Strings files;  ///< Contents that the program finds open as descriptors 3, 4, ...
  std::uint32_t timeout_ms = 5000;
};

struct Outcome {
  int status = 0;
  bool timed_out = false;
  std::string out, err;
};

/// Cheap to copy, and valid for as long as the plugin's instance.
class Host {
 public:
  explicit Host(const odh_host* host) : host_(host) {}

  /// A service's table. Throws if this odh does not offer it.
  template <class Table>
  const Table& service(std::string_view id) const {
    const auto* table = static_cast<const Table*>(host_->query(host_, borrow(id)));
    if (!table) throw std::runtime_error("this odh lacks " + std::string(id) + "; upgrade it");
    return *table;
  }

  std::string libexec_dir() const { return std::string(view(locations().libexec_dir)); }
  std::string share_dir() const { return std::string(view(locations().share_dir)); }

  /// The program's absolute path, or empty if it is not on the PATH.
  std::string find_program(std::string_view name) const {
    Collector<std::string> path;
    throw_on_failure([&](const odh_sink* error) {
      return locations().find_program(host_, borrow(name), path.sink(), error);
    });
    return path.take();
  }

  /// Throws only if the program could not be started.
  Outcome run(const Command& command) const {
    const BorrowedList argv(command.argv), env(command.env), files(command.files);
    const odh_spawn_request request{sizeof request, command.timeout_ms, argv.get(), env.get(),
                                    files.get()};
    Collector<std::string> out, err;
    odh_spawn_result result{sizeof result, 0, 0, 0, out.sink(), err.sink()};
    throw_on_failure([&](const odh_sink* error) {
      return service<odh_spawn>(ODH_SPAWN_ID).run(host_, &request, &result, error);
    });
    return {result.exit_status, result.timed_out != 0, out.take(), err.take()};
  }

 private:
  const odh_locations& locations() const { return service<odh_locations>(ODH_LOCATIONS_ID); }

  const odh_host* host_;
};

}  // namespace odh::sdk
