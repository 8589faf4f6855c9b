#include "fetch/image.h"

#include "devcontainer/dockerfile_variables.h"
#include "devcontainer/documents.h"
#include "devcontainer/values.h"

namespace odh::fetch {
namespace {

using namespace devcontainer;

constexpr const char* kManifests =
    "application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json, "
    "application/vnd.docker.distribution.manifest.v2+json, "
    "application/vnd.docker.distribution.manifest.list.v2+json";

std::string by_digest(Repository& repository, const std::string& shelf, const std::string& digest) {
  if (!features::is_digest(digest)) throw Error("the registry has no image there. Check its name.");
  std::string bytes =
      repository.get(shelf + digest, kLongestDocument, shelf == "/blobs/" ? "*/*" : kManifests);
  if (features::digest_of(bytes) == digest) return bytes;
  throw Error("what the registry sent does not have the digest " + digest + ".");
}

std::string own_platform_in(const Json& index) {
  // odh's helper must run in the image.
  const std::string own = platform_arguments().at("TARGETARCH");
  for (const Json& entry : items_at(index, "manifests")) {
    const Json platform = value_at(entry, "platform");
    if (text_at(platform, "os") == "linux" && text_at(platform, "architecture") == own)
      return text_at(entry, "digest");
  }
  throw Error("it has no build for linux/" + own + ".");
}

}  // namespace

Json describe_image(const features::Reference& reference, Client& client, const Environment& env) {
  Repository repository(reference, client, env);
  std::string text =
      reference.digest.empty()
          ? repository.get("/manifests/" + reference.tag, kLongestDocument, kManifests)
          : by_digest(repository, "/manifests/", reference.digest);
  Json manifest = parse_document(text, "its manifest");
  if (manifest.find("manifests") != nullptr) {
    text = by_digest(repository, "/manifests/", own_platform_in(manifest));
    manifest = parse_document(text, "its manifest");
  }
  const Json image = parse_document(
      by_digest(repository, "/blobs/", text_at(value_at(manifest, "config"), "digest")),
      "its config");
  const Json config = value_at(image, "config");
  const auto labels = variables_at(config, "Labels");
  return Json::Object{{"id", features::digest_of(text)},
                      {"user", text_at(config, "User")},
                      {"labels", Json::Object(labels.begin(), labels.end())},
                      {"env", texts_at(config, "Env")},
                      {"entrypoint", texts_at(config, "Entrypoint")},
                      {"command", texts_at(config, "Cmd")}};
}

}  // namespace odh::fetch
