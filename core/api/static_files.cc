#include "api/static_files.h"

#include <algorithm>
#include <cctype>

#include "base/files.h"

namespace odh::api {
namespace {

/// Empty for a file that is not served.
std::string type_of(const std::string& name) {
  static const http::Fields kTypes = {
      {"css", "text/css; charset=utf-8"},
      {"html", "text/html; charset=utf-8"},
      {"ico", "image/x-icon"},
      {"js", "text/javascript; charset=utf-8"},
      {"json", "application/json"},
      {"map", "application/json"},
      {"png", "image/png"},
      {"svg", "image/svg+xml; charset=utf-8"},
      {"txt", "text/plain; charset=utf-8"},
      {"webmanifest", "application/manifest+json"},
      {"woff2", "font/woff2"},
  };
  return std::string(field(kTypes, name.substr(name.rfind('.') + 1)));
}

/// Such a name means the same on every system.
bool is_plain(const std::string& name) {
  return !name.starts_with('.') && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
  });
}

bool is_file(const std::string& path) {
  return resolve_path(path).type == FileType::file;
}

bool takes_gzip(const http::Fields& headers) {
  const std::string accepted = to_lower(field(headers, "accept-encoding"));
  return std::ranges::any_of(split(accepted, ','), [](std::string_view coding) {
    const std::size_t weight = coding.find("q=");
    return trim(coding.substr(0, coding.find(';'))) == "gzip" &&
           (weight == coding.npos || coding.find_first_of("123456789", weight) != coding.npos);
  });
}

}  // namespace

http::Response file_response(const std::string& folder, const Strings& path,
                             const http::Fields& request_headers) {
  constexpr std::size_t kLargestFile = 16 << 20;
  std::string file = folder + "/" + join(path, "/");
  http::Response response{200, {{"Cache-Control", "no-cache"}, {"Vary", "Accept-Encoding"}}};
  const bool packed = takes_gzip(request_headers) && is_file(file + ".gz");
  if (packed) file += ".gz";

  const FileStamp stamp = stamp_of(file);
  const std::string tag =
      '"' + std::to_string(stamp.changed_ns) + "-" + std::to_string(stamp.size) + '"';
  response.headers["ETag"] = tag;
  if (field(request_headers, "if-none-match").find(tag) != std::string_view::npos) {
    response.status = 304;
    return response;
  }
  auto content = read_file(file, kLargestFile);
  if (!content) throw Error("the dashboard is missing: there is no " + file + ". Rebuild odh.");
  response.body = std::move(*content);
  response.headers["Content-Type"] = type_of(path.back());
  if (packed) response.headers["Content-Encoding"] = "gzip";
  return response;
}

Route static_files(const std::string& folder) {
  return {"GET", "/*",
          [folder](const Call& call) {
            return file_response(folder, call.request.path, call.request.headers);
          },
          Audience::anyone,
          [folder](const Strings& path) {
            return !path.empty() && std::ranges::all_of(path, is_plain) &&
                   !type_of(path.back()).empty() && is_file(folder + "/" + join(path, "/"));
          }};
}

}  // namespace odh::api
