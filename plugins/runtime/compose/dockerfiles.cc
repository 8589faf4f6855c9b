#include "compose/dockerfiles.h"

#include <fcntl.h>

#include <cstdio>
#include <cstdlib>

#include "common/descriptors.h"
#include "common/folders.h"
#include "common/words.h"

namespace odh::runtime {

Dockerfiles::Dockerfiles(const sdk::RuntimeCall& call, json::value& model) {
  for (auto& service : model.at("services").as_object()) {
    const std::string text = text_of(member(service.value(), "build"), "dockerfile_inline");
    if (text.empty()) continue;
    // A folder for each, as a builder is sent all that lies beside a Dockerfile.
    std::string folder = make_folder(private_folder(call)) + "/build-XXXXXX";
    require(::mkdtemp(folder.data()) != nullptr,
            "cannot write in " + private_folder(call) +
                ". Point XDG_RUNTIME_DIR at a folder of your own.");
    const std::string path = folder + "/Dockerfile";
    files_.paths.insert(files_.paths.end(), {path, folder});
    const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    require(file && write_all(file.get(), plain(text), -1),
            "cannot write " + path + ". Free some space.");
    json::object& build = service.value().at("build").as_object();
    build.erase("dockerfile_inline");
    build["dockerfile"] = literal(path);
  }
}

Dockerfiles::Files::~Files() {
  for (const std::string& path : paths) std::remove(path.c_str());
}

}  // namespace odh::runtime
