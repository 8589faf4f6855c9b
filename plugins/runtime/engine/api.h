#pragma once

#include "common/http.h"
#include "engine/engine.h"

// The Docker API, which Podman has too.
namespace odh::runtime {

class Exchange : public HttpExchange {
 public:
  enum class Mode : std::uint8_t {
    ordinary,
    upgrade,     ///< After the head, the connection is a two-way stream.
    to_the_end,  ///< It cannot be cancelled.
  };

  /// Returns once the head has come.
  Exchange(const Engine& engine, std::string_view method, const std::string& path,
           const json::value& body = {}, Mode mode = Mode::ordinary);

  /// Throws the engine's message, as "cannot `task`: ...", unless the status is below 400.
  Exchange& expect(const std::string& task);
};

/// Null for a 404.
json::value get(const Engine& engine, const std::string& path, const std::string& task);

/// A `filters=` parameter for a label: NAME, or NAME=VALUE.
std::string label_filter(const std::string& label);

}  // namespace odh::runtime
