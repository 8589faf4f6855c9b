#pragma once

#include <string>

#include "api/route.h"

namespace odh::api {

/// The file at `path` under `folder`, or its `.gz` twin for a client that takes that. A client that
/// has it gets 304. Throws Error if it is missing.
http::Response file_response(const std::string& folder, const Strings& path,
                             const http::Fields& request_headers);

/// Serves anyone the files that `folder` holds at the time of each request.
Route static_files(const std::string& folder);

}  // namespace odh::api
