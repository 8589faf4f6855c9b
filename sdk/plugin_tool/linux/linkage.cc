#include "plugin_tool/linkage.h"

#include <link.h>

#include "plugin_tool/file_tables.h"

namespace odh::plugin_tool {
namespace {

using Section = ElfW(Shdr);

/// Some linkers export these from every library.
const Strings kLinkersOwn = {"_init", "_fini", "_edata", "_end", "__bss_start"};

template <class Entry>
std::vector<Entry> entries_of(std::string_view bytes, const Section& section) {
  return entries<Entry>(bytes, section.sh_offset, section.sh_size / sizeof(Entry));
}

/// From the table of strings that `section` uses.
std::string text_in(std::string_view bytes, const std::vector<Section>& sections,
                    const Section& section, std::size_t offset) {
  expect(section.sh_link < sections.size(), "its tables are damaged. Rebuild it.");
  const Section& strings = sections[section.sh_link];
  return text_at(slice(bytes, strings.sh_offset, strings.sh_size), offset);
}

}  // namespace

Linkage read_linkage(std::string_view bytes) {
  Linkage found{.hardening = "-z now and -z relro"};
  bool binds_now = false, read_only_relocations = false;
  const auto header = entry_at<ElfW(Ehdr)>(bytes, 0);
  for (const auto& segment : entries<ElfW(Phdr)>(bytes, header.e_phoff, header.e_phnum)) {
    read_only_relocations |= segment.p_type == PT_GNU_RELRO;
  }
  const auto sections = entries<Section>(bytes, header.e_shoff, header.e_shnum);
  expect(!sections.empty(), "it has no table of sections. Strip it with plain `strip`.");
  for (const Section& section : sections) {
    if (section.sh_type == SHT_DYNSYM) {
      for (const auto& symbol : entries_of<ElfW(Sym)>(bytes, section)) {
        if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
        std::string name = text_in(bytes, sections, section, symbol.st_name);
        if (!contains(kLinkersOwn, name)) found.exports.push_back(std::move(name));
      }
    } else if (section.sh_type == SHT_DYNAMIC) {
      for (const auto& entry : entries_of<ElfW(Dyn)>(bytes, section)) {
        binds_now |= entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_NOW) != 0;
        if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH) {
          found.run_path = text_in(bytes, sections, section, entry.d_un.d_val);
        }
      }
    }
  }
  found.hardened = binds_now && read_only_relocations;
  return found;
}

}  // namespace odh::plugin_tool
