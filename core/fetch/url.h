#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>

#include "base/environment.h"
#include "egress/target.h"

namespace odh::fetch {

/// A URL that may be fetched: https, or http to localhost, with no login in it. It is parsed once,
/// so that what is judged is what is dialled.
struct Url {
  /// Throws Error.
  explicit Url(const std::string& text);

  /// The proxy that `env` gives for it; "" for none.
  std::string proxy(const Environment& env) const;

  std::shared_ptr<CURLU> parsed;
  egress::Target target;
  bool is_plain = false;
};

/// For a query or a form.
std::string escaped(const std::string& text);

}  // namespace odh::fetch
