// What other layers need from a model.
#include "compose/documents.h"
#include "compose/project.h"
#include "compose/stage.h"

namespace odh::compose {
namespace {

/// The folder that a named volume binds, or "".
std::string bound_by(const Json& model, const std::string& volume) {
  const Json* const volumes = model.find("volumes");
  const Json* const found = volumes ? volumes->find(volume) : nullptr;
  const Json* const options = found ? found->find("driver_opts") : nullptr;
  return options && is_bind_volume(*options) ? text_at(*options, "device") : "";
}

}  // namespace

Json plain(Json model) {
  change_strings(model, [](const std::string& text) { return replace_all(text, "$$", "$"); });
  return model;
}

std::map<std::string, std::vector<runtimes::Mount>> binds_of(const Json& written) {
  const Json model = plain(written);
  std::map<std::string, std::vector<runtimes::Mount>> binds;
  for (const auto& [name, service] : members_at(model, "services")) {
    for (const Json& volume : items_at(service, "volumes")) {
      const std::string type = text_at(volume, "type");
      std::string source = text_at(volume, "source");
      if (type != "bind") source = type == "volume" ? bound_by(model, source) : "";
      if (source.empty()) continue;
      const Json* const read_only = volume.find("read_only");
      binds[name].push_back({"bind", source, text_at(volume, "target"),
                             read_only && read_only->as_bool() ? Strings{"readonly"} : Strings{}});
    }
  }
  return binds;
}

Strings folders_to_make(const Json& written) {
  const Json model = plain(written);
  Strings folders;
  for (const auto& [name, service] : members_at(model, "services")) {
    for (const Json& volume : items_at(service, "volumes")) {
      // The short form has `bind`, where newer versions of Compose leave out a true value.
      const Json* const bind = volume.find("bind");
      if (text_at(volume, "type") == "bind" && bind &&
          devcontainer::flag_at(*bind, "create_host_path", true)) {
        folders.push_back(text_at(volume, "source"));
      }
    }
  }
  return folders;
}

}  // namespace odh::compose
