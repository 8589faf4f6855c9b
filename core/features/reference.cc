#include "features/reference.h"

#include <algorithm>

#include "base/error.h"
#include "base/path.h"
#include "devcontainer/names.h"
#include "resolve/digest.h"

namespace odh::features {
namespace {

using devcontainer::is_made_of;

/// Cuts the last name of `text` at `mark`, and returns what followed.
std::string take_suffix(std::string& text, char mark) {
  const std::size_t at = text.find(mark, text.rfind('/'));
  if (at == std::string::npos) return "";
  std::string suffix = text.substr(at + 1);
  text.resize(at);
  return suffix;
}

bool is_repository(std::string_view text) {
  const auto names = split(text, '/');
  return is_made_of(text, "._-/") && std::ranges::count(text, '/') + 1 == std::ssize(names) &&
         std::ranges::all_of(names, [](auto name) { return is_made_of(name.substr(0, 1), ""); });
}

}  // namespace

Reference parse_reference(std::string_view text, const std::string& folder) {
  const auto refuse = [&](const std::string& why) {
    throw UsageError("the feature \"" + printable(text) + "\" " + why);
  };
  if (text.find("${") != text.npos) refuse("has a variable in its name, where none is replaced.");
  if (text.starts_with("./") || text.starts_with("../")) {
    return {Reference::Kind::local, absolute_path(text, folder)};
  }
  if (text.starts_with("https://") || text.starts_with("http://")) {
    if (!is_made_of(text, "-._~:/?[]@!$&'()*+,;=%")) refuse("is not a URL. Use % to escape.");
    return {Reference::Kind::tarball, std::string(text)};
  }
  Reference oci{Reference::Kind::oci, to_lower(text)};
  oci.digest = take_suffix(oci.place, '@');
  oci.tag = take_suffix(oci.place, ':');
  if (oci.tag.empty() && oci.digest.empty()) oci.tag = "latest";
  if (oci.registry() == oci.place || !is_made_of(oci.registry(), ".-:[]") ||
      !is_repository(oci.repository()) || (!oci.digest.empty() && !is_digest(oci.digest)) ||
      (!oci.tag.empty() && (!is_made_of(oci.tag, "._-") || oci.tag.starts_with('.')))) {
    refuse("must be written as ./FOLDER, REGISTRY/OWNER/NAME:VERSION or an https:// URL.");
  }
  // This collection has moved, and the reference CLI follows it too.
  constexpr std::string_view kMoved = "devcontainers-contrib/";
  if (oci.repository().starts_with(kMoved)) {
    oci.place.replace(oci.registry().size() + 1, kMoved.size(), "devcontainers-extra/");
  }
  return oci;
}

bool is_digest(std::string_view text) {
  return text.starts_with("sha256:") && text.size() == 7 + 64 &&
         text.find_first_not_of("0123456789abcdef", 7) == text.npos;
}

std::string digest_of(const std::string& bytes) {
  return "sha256:" + hash_of(bytes);
}

std::string hash_of(const std::string& bytes) {
  return to_hex(resolve::sha256(bytes));
}

}  // namespace odh::features
