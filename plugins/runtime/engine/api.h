#pragma once

#include <memory>

#include "engine/engine.h"

// The Docker API, which Podman has too.
namespace odh::runtime {

/// One request, and its response as it comes.
class Exchange {
 public:
  enum class Mode : std::uint8_t {
    ordinary,
    upgrade,     ///< After the head, the connection is a two-way stream.
    to_the_end,  ///< It cannot be cancelled.
  };

  /// Returns once the head has come.
  Exchange(const Engine& engine, std::string_view method, const std::string& path,
           const json::value& body = {}, Mode mode = Mode::ordinary);
  ~Exchange();

  unsigned status() const;
  std::string header(std::string_view name) const;
  /// Throws the engine's message, as "cannot `task`: ...", unless the status is below 400.
  Exchange& expect(const std::string& task);

  /// The next part of the body. Empty at its end.
  std::string next();
  std::string rest();
  json::value value() { return json::parse(rest()); }

  int socket() const { return link_.socket.get(); }

 private:
  struct Parser;
  void advance();

  const Engine& engine_;
  int cancel_;
  Link link_;
  std::unique_ptr<Parser> parser_;
  std::string received_;
  bool upgraded_ = false;
};

/// Null for a 404.
json::value get(const Engine& engine, const std::string& path, const std::string& task);

/// A `filters=` parameter for a label: NAME, or NAME=VALUE.
std::string label_filter(const std::string& label);

/// For a path or a parameter.
std::string url_encoded(std::string_view text);

}  // namespace odh::runtime
