#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace odh::approval {

struct Url {
  bool secure = false;
  std::string authority, host, port, path;

  /// Throws unless it is an http:// or https:// URL without a login.
  static Url parse(const std::string& text);
};

struct Post {
  Url url;
  std::string ca_file;  ///< Trusted in place of the system's certificates, if given.
  std::map<std::string, std::string> headers;
  std::string body;
  std::uint32_t timeout_ms = 0;  ///< For all of it.
  std::function<bool()> is_cancelled;
};

/// Returns the body of a 200 response of at most 64 KiB. Throws for anything else.
std::string send_post(const Post& post);

}  // namespace odh::approval
