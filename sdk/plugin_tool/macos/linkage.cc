#include "plugin_tool/linkage.h"

#include <mach-o/fat.h>
#include <mach-o/loader.h>
#include <mach-o/nlist.h>

#include <boost/endian/conversion.hpp>

#include "plugin_tool/file_tables.h"

namespace odh::plugin_tool {
namespace {

/// The parts of a universal file are linked alike, so the first stands for all.
std::string_view first_part(std::string_view bytes) {
  using boost::endian::big_to_native;
  if (big_to_native(entry_at<fat_header>(bytes, 0).magic) != FAT_MAGIC) return bytes;
  const auto part = entry_at<fat_arch>(bytes, sizeof(fat_header));
  return slice(bytes, big_to_native(part.offset), big_to_native(part.size));
}

Strings exports_in(std::string_view bytes, const symtab_command& table) {
  Strings names;
  for (const auto& symbol : entries<nlist_64>(bytes, table.symoff, table.nsyms)) {
    if ((symbol.n_type & (N_STAB | N_PEXT | N_EXT)) != N_EXT) continue;
    if ((symbol.n_type & N_TYPE) == N_UNDF) continue;
    const std::string name = text_at(slice(bytes, table.stroff, table.strsize), symbol.n_un.n_strx);
    names.push_back(name.substr(name.starts_with('_') ? 1 : 0));
  }
  return names;
}

}  // namespace

Linkage read_linkage(std::string_view bytes) {
  bytes = first_part(bytes);
  const auto header = entry_at<mach_header_64>(bytes, 0);
  Linkage found{.hardening = "-twolevel_namespace", .hardened = (header.flags & MH_TWOLEVEL) != 0};
  std::size_t at = sizeof header;
  for (std::uint32_t n = 0; n < header.ncmds; ++n) {
    const auto command = entry_at<load_command>(bytes, at);
    if (command.cmd == LC_SYMTAB) {
      found.exports = exports_in(bytes, entry_at<symtab_command>(bytes, at));
    } else if (command.cmd == LC_RPATH) {
      found.run_path += (found.run_path.empty() ? "" : ":") +
                        text_at(bytes, at + entry_at<rpath_command>(bytes, at).path.offset);
    }
    expect(command.cmdsize >= sizeof command, "its tables are damaged. Rebuild it.");
    at += command.cmdsize;
  }
  return found;
}

}  // namespace odh::plugin_tool
