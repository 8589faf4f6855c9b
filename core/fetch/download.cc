#include "fetch/download.h"

#include "devcontainer/documents.h"
#include "devcontainer/values.h"
#include "features/tree.h"

namespace odh::fetch {
namespace {

using namespace devcontainer;

void verify(const std::string& bytes, const std::string& digest) {
  if (digest.empty() || features::digest_of(bytes) == digest) return;
  throw Error("what the server sent does not have the digest " + digest +
              ". If the feature was changed on purpose, remove it from the lockfile.");
}

Archive download_tarball(const std::string& url, const std::string& pin, Client& client) {
  Response response = client.send({url, features::Tree::kMostBytes});
  if (response.status != 200) {
    throw Error("its server answered " + std::to_string(response.status) + ". Check the URL.");
  }
  verify(response.body, pin);
  return {features::digest_of(response.body), std::move(response.body)};
}

}  // namespace

Archive download(const features::Reference& reference, const std::string& pin, Client& client,
                 const Environment& env) {
  if (reference.kind == features::Reference::Kind::tarball) {
    return download_tarball(reference.place, pin, client);
  }
  Repository repository(reference, client, env);
  const std::string text =
      repository.get("/manifests/" + (pin.empty() ? reference.tag : pin), kLongestDocument,
                     "application/vnd.oci.image.manifest.v1+json");
  verify(text, pin);
  const Json manifest = parse_document(text, "its manifest");
  const Json::Array& layers = items_at(manifest, "layers");
  const std::string layer = layers.empty() ? "" : text_at(layers[0], "digest");
  if (text_at(value_at(manifest, "config"), "mediaType") != "application/vnd.devcontainers" ||
      !features::is_digest(layer)) {
    throw Error("the registry has something other than a feature there. Check its name.");
  }
  std::string bytes = repository.get("/blobs/" + layer, features::Tree::kMostBytes, "*/*");
  verify(bytes, layer);
  return {features::digest_of(text), std::move(bytes)};
}

}  // namespace odh::fetch
