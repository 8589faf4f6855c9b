#include "features/lockfile.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/path.h"
#include "devcontainer/documents.h"
#include "devcontainer/shapes.h"
#include "devcontainer/values.h"
#include "features/collation.h"
#include "features/held_path.h"

namespace odh::features {
namespace {

using namespace devcontainer;

bool is_blank(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return trim(text).empty();
}

}  // namespace

std::string lockfile_beside(const std::string& config_file) {
  const std::string dot = name_of(config_file).starts_with('.') ? "." : "";
  return join_path(parent_of(config_file), dot + "devcontainer-lock.json");
}

Pins parse_lockfile(std::string_view text, const std::string& origin) {
  if (is_blank(text)) return {};
  const Json lock = parse_document(text, origin);
  const Json* const entries = lock.find("features");
  if (!lock.is_object() || (entries && !entries->is_object())) {
    refuse_at(origin, lock.line(), "\"features\" must be an object. Empty the file to renew it.");
  }
  Pins pins;
  for (const auto& [written, entry] : members_at(lock, "features")) {
    pins[written] = text_at(entry, "integrity");
    if (!is_digest(pins[written])) {
      refuse_at(origin, entry.line(),
                "\"integrity\" must be a sha256 digest. Remove the entry to renew it.");
    }
  }
  return pins;
}

Json lockfile_for(const std::vector<Feature>& features) {
  Json entries = Json::Object{};
  for (const Feature& feature : features) {
    const Reference& reference = feature.reference;
    if (reference.kind == Reference::Kind::local) continue;
    Strings needs;
    for (const auto& need : members_at(feature.metadata, "dependsOn")) needs.push_back(need.first);
    Json entry;
    put(entry, "version", value_at(feature.metadata, "version"));
    put(entry, "resolved",
        reference.place + (reference.kind == Reference::Kind::oci ? "@" + feature.digest : ""));
    put(entry, "integrity", feature.digest);
    if (!needs.empty()) put(entry, "dependsOn", needs);
    put(entries, feature.written, std::move(entry));
  }
  std::ranges::sort(entries.as_object(), {},
                    [](auto& entry) { return collation_key(entry.first); });
  return Json::Object{{"features", std::move(entries)}};
}

void update_lockfile(const std::string& path, const std::string& before, const Json& now) {
  if (!is_blank(before) && parse_json(before).dump() == now.dump()) return;
  const std::string parent(parent_of(path)), name(name_of(path));
  const auto folder = HeldPath::of(parent);
  const auto file = folder && folder->real() == parent ? folder->entry(name) : std::nullopt;
  struct stat info;
  if (file && file->type() == FileType::file && ::stat(file->handle().c_str(), &info) == 0 &&
      info.st_size == std::ssize(before) && file->read(before.size()) == before) {
    replace_file(join_path(folder->handle(), name), now.pretty(), info.st_mode & 0666);
  }
}

}  // namespace odh::features
