// odh-fetch REFERENCE DIGEST far|named|any|image FOLDER
//
// Downloads a feature and unpacks it into an empty folder. DIGEST may be empty. Prints the
// feature's digest, or on failure the reason. It is a program of its own so that odh-core need not
// load its libraries, nor parse what a server sends.
//
// With `image`, the reference is an image's, and the folder gets its settings.

#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdio>

#include "base/files.h"
#include "features/remote.h"
#include "fetch/download.h"
#include "fetch/image.h"
#include "fetch/unpack.h"

int main(int argc, char** argv) {
  using namespace odh;
  try {
    if (argc != 5) throw Error("odh-fetch is for odh's own use.");
    const std::string pin = argv[2], reach = argv[3];
    std::signal(SIGPIPE, SIG_IGN);
    ::alarm(features::kFetchSeconds);
    // A credential helper must not start in a checkout.
    check(::chdir("/"), "cannot leave the current folder");
    std::setlocale(LC_CTYPE, "C.UTF-8");
    curl_global_init(CURL_GLOBAL_DEFAULT);
    const Environment env = Environment::current();
    if (reach == "image") {
      fetch::Client client(env, fetch::Reach::named);
      const Json image = fetch::describe_image(features::parse_image(argv[1]), client, env);
      replace_file(std::string(argv[4]) + features::kImageFile, image.dump());
      std::puts(image.at("id").as_string().c_str());
      return 0;
    }
    fetch::Client client(env, reach == "any"     ? fetch::Reach::any
                              : reach == "named" ? fetch::Reach::named
                                                 : fetch::Reach::far);
    const auto archive = fetch::download(features::parse_reference(argv[1], "/"), pin, client, env);
    fetch::unpack(archive.bytes).write(argv[4]);
    std::puts(archive.digest.c_str());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", printable(error.what()).c_str());
    return dynamic_cast<const fetch::TooNear*>(&error) ? features::kTooNear : 1;
  }
}
