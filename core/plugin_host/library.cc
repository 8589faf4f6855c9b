#include "plugin_host/library.h"

#include <array>
#include <boost/dll/shared_library.hpp>
#include <new>

#include "plugin_host/library_file.h"
#include "plugin_host/problem.h"
#include "plugin_host/trust.h"

namespace odh::plugin_host {
namespace {

constexpr std::size_t kLargestPlugin = 256 << 20;

/// The loader's own words, out of the text that Boost.DLL puts around them.
std::string loader_message(const std::system_error& error, const std::string& path) {
  constexpr std::string_view kOpening = "dlerror system message: ";
  std::string_view what = error.what();
  const std::size_t start = what.find(kOpening);
  if (start == std::string_view::npos) return std::string(trim(error.code().message()));
  what = what.substr(0, what.rfind("): ")).substr(start + kOpening.size());
  if (what.starts_with(path + ": ")) what.remove_prefix(path.size() + 2);
  return std::string(what);
}

/// A loader may take a file that lacks only its tail, and crash on one that lacks more.
void check_whole(std::string_view bytes) {
  const std::optional<std::uint64_t> size = declared_size(bytes);
  if (!size) throw Problem("it is not a shared library for this system", "Replace or remove it.");
  if (bytes.size() < *size) throw Problem("the file is truncated", "Reinstall or remove it.");
}

}  // namespace

std::string read_plugin(const std::string& path, const FileStamp& stamp, const Install& install) {
  const Fd file = open_trusted(path, install);
  if (stamp.size > kLargestPlugin)
    throw Problem("it is larger than 256 MiB", "Strip or remove it.");
  std::string bytes = read_up_to(file.get(), stamp.size);
  if (stamp_of(path) != stamp) {
    throw Problem("it changed while odh was reading it", "Try again; install plugins by renaming.");
  }
  return bytes;
}

const odh_plugin* load_library(std::string_view bytes) {
  namespace dll = boost::dll;
  check_whole(bytes);
  LibraryCopy copy(bytes);
  alignas(dll::shared_library) std::array<std::byte, sizeof(dll::shared_library)> room{};
  dll::shared_library& loaded = *new (room.data()) dll::shared_library;
  try {
    loaded.load(copy.path, static_cast<dll::load_mode::type>(loader_flags()));
  } catch (const std::system_error& error) {
    throw Problem("it cannot be loaded: " + loader_message(error, copy.path),
                  "Reinstall or rebuild it for this system, with the libraries that it needs.");
  }
  // Neither is ever closed: the loader knows a library by its path, so a reused descriptor number
  // would give the next plugin this one's code.
  copy.held.release();
  if (!loaded.has(ODH_PLUGIN_ENTRY_NAME)) {
    throw Problem("it lacks the symbol " ODH_PLUGIN_ENTRY_NAME,
                  "Remove it if it is not a plugin, or rebuild it with this odh's SDK.");
  }
  return loaded.get<const odh_plugin*()>(ODH_PLUGIN_ENTRY_NAME)();
}

}  // namespace odh::plugin_host
