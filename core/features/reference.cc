#include "features/reference.h"

#include <algorithm>

#include "base/error.h"
#include "base/path.h"
#include "devcontainer/names.h"
#include "resolve/digest.h"

namespace odh::features {
namespace {

using devcontainer::is_made_of;

constexpr std::size_t kLongestReference = 4096;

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

Reference oci_reference(std::string text) {
  Reference oci{Reference::Kind::oci, std::move(text)};
  oci.digest = take_suffix(oci.place, '@');
  oci.tag = take_suffix(oci.place, ':');
  if (oci.tag.empty() && oci.digest.empty()) oci.tag = "latest";
  return oci;
}

bool is_well_formed(const Reference& oci) {
  return oci.registry() != oci.place && is_made_of(oci.registry(), ".-:[]") &&
         is_repository(oci.repository()) && (oci.digest.empty() || is_digest(oci.digest)) &&
         (oci.tag.empty() || (is_made_of(oci.tag, "._-") && !oci.tag.starts_with('.')));
}

}  // namespace

Reference parse_reference(std::string_view text, const std::string& folder) {
  const auto refuse = [&](const std::string& why) {
    throw UsageError("the feature \"" + printable(text) + "\" " + why);
  };
  if (text.size() > kLongestReference)
    throw UsageError("a feature's name is longer than 4096 bytes. Shorten it.");
  if (text.find("${") != text.npos) refuse("has a variable in its name, where none is replaced.");
  if (text.starts_with("./") || text.starts_with("../")) {
    return {Reference::Kind::local, absolute_path(text, folder)};
  }
  if (text.starts_with("https://") || text.starts_with("http://")) {
    if (!is_made_of(text, "-._~:/?[]@!$&'()*+,;=%")) refuse("is not a URL. Use % to escape.");
    return {Reference::Kind::tarball, std::string(text)};
  }
  Reference oci = oci_reference(to_lower(text));
  if (!is_well_formed(oci)) {
    refuse("must be written as ./FOLDER, REGISTRY/OWNER/NAME:VERSION or an https:// URL.");
  }
  // This collection has moved, and the reference CLI follows it too.
  constexpr std::string_view kMoved = "devcontainers-contrib/";
  if (oci.repository().starts_with(kMoved)) {
    oci.place.replace(oci.registry().size() + 1, kMoved.size(), "devcontainers-extra/");
  }
  return oci;
}

Reference parse_image(std::string_view text) {
  const std::string_view first = text.substr(0, text.find('/'));
  const bool has_registry =
      first != text && (first == "localhost" || first.find_first_of(".:") != first.npos);
  Reference oci = oci_reference((has_registry ? "" : "docker.io/") + std::string(text));
  if (oci.registry() == "index.docker.io") oci.place = "docker.io/" + std::string(oci.repository());
  if (oci.registry() == "docker.io" && oci.repository().find('/') == text.npos)
    oci.place = "docker.io/library/" + std::string(oci.repository());
  if (is_well_formed(oci)) return oci;
  throw UsageError("the image \"" + printable(text) +
                   "\" must be written as [REGISTRY/]NAME[:TAG].");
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
