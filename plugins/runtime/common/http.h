#pragma once

#include <memory>
#include <optional>

#include "common/client.h"
#include "common/descriptors.h"

namespace odh::runtime {

/// One request on a connection of its own, and its response as it comes.
class HttpExchange {
 public:
  struct Request {
    std::string_view method;
    std::string path;
    json::value body{};
    std::string_view content_type = "application/json";
    /// With these header lines, the connection is a two-way stream after the head.
    std::string upgrade{};
  };
  /// Explains a peer that hangs up or stays silent.
  using Broken = std::function<Unavailable(const std::string& why)>;

  /// Returns once the head has come, which must be within `patience_ms` unless that is negative.
  HttpExchange(Fd socket, const Request& request, int cancel, Broken broken, int patience_ms = -1);
  HttpExchange(HttpExchange&& other) noexcept;
  ~HttpExchange();

  unsigned status() const;
  std::string header(std::string_view name) const;

  /// The next part of the body, which is empty at its end. Nothing after `ms` of silence.
  std::optional<std::string> next_within(int ms);
  std::string next() { return next_within(-1).value_or(""); }
  std::string rest();
  json::value value() { return json::parse(rest()); }

  int socket() const { return socket_.get(); }

 private:
  struct Parser;
  bool advance(int ms);
  Unavailable silent() const;

  Fd socket_;
  int cancel_, patience_ms_;
  Broken broken_;
  std::unique_ptr<Parser> parser_;
  std::string received_;
  bool upgraded_ = false;
};

/// For a path or a parameter.
std::string url_encoded(std::string_view text);

}  // namespace odh::runtime
