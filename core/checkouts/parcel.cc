#include "checkouts/parcel.h"

#include <fcntl.h>

#include <filesystem>

#include "base/fd.h"
#include "base/path.h"
#include "base/wire.h"

namespace odh::checkouts {

void write_parcel(const std::string& folder, int out) {
  namespace fs = std::filesystem;
  using Kind = ParcelItem::Kind;
  const auto announce = [&](const ParcelItem& item) {
    write_all(out, wire::encode(wire::encode(item)));
  };
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const std::string path(relative_to(entry.path().native(), folder));
    if (entry.is_symlink()) {
      announce({Kind::link, path, fs::read_symlink(entry)});
    } else if (entry.is_directory()) {
      announce({Kind::folder, path});
    } else {
      const Fd in(check(::open(entry.path().c_str(), O_RDONLY | O_CLOEXEC), "cannot read " + path));
      const bool runs = (entry.status().permissions() & fs::perms::owner_exec) != fs::perms::none;
      announce({runs ? Kind::program : Kind::file, path, "", entry.file_size()});
      for (std::string bytes; !(bytes = read_some(in.get(), 1 << 16)).empty();)
        write_all(out, bytes);
    }
  }
  announce({});
}

}  // namespace odh::checkouts
