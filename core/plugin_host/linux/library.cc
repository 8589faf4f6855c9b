#include "plugin_host/library.h"

#include <link.h>

#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <memory>

#include "base/memory_file.h"
#include "plugin_host/problem.h"
#include "plugin_host/trust.h"

namespace odh::plugin_host {
namespace {

constexpr std::size_t kLargestPlugin = 256 << 20;

std::string path_of(const Fd& file) {
  return "/proc/self/fd/" + std::to_string(file.get());
}

/// The loader's own words, out of the text that Boost.DLL puts around them.
std::string loader_message(std::string_view what, const std::string& path) {
  constexpr std::string_view kOpening = "dlerror system message: ";
  const std::size_t start = what.find(kOpening);
  if (start == std::string_view::npos) return std::string(what);
  what = what.substr(0, what.rfind("): ")).substr(start + kOpening.size());
  if (what.starts_with(path + ": ")) what.remove_prefix(path.size() + 2);
  return std::string(what);
}

/// The loader takes a file that lacks only its tail, and crashes on one that lacks more. Linkers
/// put the table of sections last, so a whole file reaches to the end of that.
void check_whole(std::string_view bytes) {
  ElfW(Ehdr) header{};
  std::memcpy(&header, bytes.data(), std::min(bytes.size(), sizeof header));
  if (!std::string_view(ELFMAG).starts_with(bytes.substr(0, SELFMAG))) {
    throw Problem("it is not a shared library for this system", "Replace or remove it.");
  }
  if (bytes.size() < sizeof header ||
      (header.e_ehsize == sizeof header &&
       bytes.size() < header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize)) {
    throw Problem("the file is truncated", "Reinstall or remove it.");
  }
}

}  // namespace

std::string read_plugin(const std::string& path, const FileStamp& stamp, const Install& install) {
  const Fd file = open_trusted(path, install);
  if (stamp.size > kLargestPlugin)
    throw Problem("it is larger than 256 MiB", "Strip or remove it.");
  std::string bytes = read_up_to(file.get(), stamp.size);
  if (stamp_of(path_of(file)) != stamp) {
    throw Problem("it changed while odh was reading it", "Try again; install plugins by renaming.");
  }
  return bytes;
}

const odh_plugin* load_library(std::string_view bytes) {
  namespace dll = boost::dll;
  check_whole(bytes);
  Fd copy = memory_file(bytes);
  const std::string path = path_of(copy);
  auto library = std::make_unique<dll::shared_library>();
  try {
    library->load(path, dll::load_mode::rtld_now | dll::load_mode::rtld_local);
  } catch (const std::system_error& error) {
    throw Problem("it cannot be loaded: " + loader_message(error.what(), path),
                  "Reinstall or rebuild it for this system, with the libraries that it needs.");
  }
  // Neither is ever closed: the loader knows a library by its path, so a reused descriptor number
  // would give the next plugin this one's code.
  copy.release();
  const dll::shared_library& loaded = *library.release();
  if (!loaded.has(ODH_PLUGIN_ENTRY_NAME)) {
    throw Problem("it lacks the symbol " ODH_PLUGIN_ENTRY_NAME,
                  "Remove it if it is not a plugin, or rebuild it with this odh's SDK.");
  }
  return loaded.get<const odh_plugin*()>(ODH_PLUGIN_ENTRY_NAME)();
}

}  // namespace odh::plugin_host
