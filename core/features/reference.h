#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace odh::features {

/// Where a feature or an image comes from.
struct Reference {
  enum class Kind : std::uint8_t { local, oci, tarball };
  Kind kind = Kind::local;
  std::string place;        ///< An absolute path, "registry/repository" or a URL.
  std::string tag, digest;  ///< Of an OCI feature, which has at least one.

  std::string_view registry() const { return std::string_view(place).substr(0, place.find('/')); }
  std::string_view repository() const {
    return std::string_view(place).substr(place.find('/') + 1);
  }
};

/// A relative path starts at `folder`. Throws UsageError.
Reference parse_reference(std::string_view text, const std::string& folder);

/// An image's name as engines read it: without a registry, it is Docker Hub's. Throws UsageError.
Reference parse_image(std::string_view text);

/// "sha256:" and 64 hex digits.
bool is_digest(std::string_view text);
std::string digest_of(const std::string& bytes);
/// The hex digits alone.
std::string hash_of(const std::string& bytes);

}  // namespace odh::features
