#include "compose/host_path.h"

#include <filesystem>

#include "base/error.h"
#include "base/path.h"
#include "features/held_path.h"

namespace odh::compose {
namespace {

std::string tidy(const std::string& path) {
  // A ".." may stand for part of a variable's value.
  if (path.find("${") != path.npos) return path;
  std::string normal = std::filesystem::path(path).lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  const bool is_marked = normal.starts_with('/') || normal == "." || is_within(normal, "..");
  return is_marked ? normal : "./" + normal;
}

}  // namespace

void require_few_paths(std::size_t count) {
  constexpr std::size_t kMostPaths = 5000;
  if (count <= kMostPaths) return;
  throw UsageError("the settings name more than 5000 paths of the host. Name their folders.");
}

void require_short_path(std::string_view text) {
  constexpr std::size_t kLongest = 4096;
  if (text.size() <= kLongest) return;
  throw UsageError("a path, or the setting that holds it, is longer than 4096 bytes. Shorten it.");
}

Text located(const Text& path, const Text& base, const std::string& home) {
  require_short_path(path.real);
  require_short_path(path.shown);
  if (path.real.find('\0') != std::string::npos) {
    throw UsageError("the path " + printable(path.shown) + " has a NUL in it. Remove that.");
  }
  if (path.real.starts_with('~') && !home.empty()) {
    return {absolute_path("./" + path.real.substr(1), home), path.shown};
  }
  const std::string real = absolute_path(path.real, base.real);
  if (path.real.starts_with('/') || path.shown.starts_with("${")) return {real, tidy(path.shown)};
  const std::string shown = base.shown + "/" + path.shown;
  return {real, base.shown.starts_with('~') ? shown : tidy(shown)};
}

Text folder_of(const Text& path) {
  const bool ends_in_name = name_of(path.shown).find("${") == std::string::npos;
  return {std::string(parent_of(path.real)),
          ends_in_name ? std::string(parent_of(path.shown)) : path.shown + "/.."};
}

std::string dotted(const std::string& path, const std::string& folder) {
  const std::string relative = std::filesystem::path(path).lexically_relative(folder);
  return relative == "." || is_within(relative, "..") ? relative : "./" + relative;
}

std::optional<std::string> read_resolved(const ResolvedPath& path, const std::string& shown,
                                         std::size_t limit) {
  // That is where following a loop ends.
  const bool loops = file_type(path.real) == FileType::link;
  if (path.type == FileType::missing && !loops) return std::nullopt;
  try {
    const auto held = features::HeldPath::of(path.real);
    // An editor's save replaces the file, which is no reason to fail.
    if (!held || !contains({path.real, path.real + " (deleted)"}, held->real())) {
      throw Error("it was moved while odh looked at it. Try again.");
    }
    return held->read(limit);
  } catch (const Error& error) {
    throw UsageError("cannot read " + printable(shown) + ": " + error.what());
  }
}

std::string clean_text(const std::string& text) {
  return replace_all(text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0), "\r\n", "\n");
}

}  // namespace odh::compose
