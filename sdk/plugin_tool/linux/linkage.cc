#include "plugin_tool/linkage.h"

#include <link.h>

#include <cstring>

#include "plugin_tool/check.h"

namespace odh::plugin_tool {
namespace {

using Section = ElfW(Shdr);

/// Some linkers export these from every library.
const Strings kLinkersOwn = {"_init", "_fini", "_edata", "_end", "__bss_start"};

std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t size) {
  expect(offset <= bytes.size() && size <= bytes.size() - offset,
         "its ELF tables point outside the file. Rebuild it.");
  return bytes.substr(offset, size);
}

template <class Entry>
std::vector<Entry> entries(std::string_view bytes, std::size_t offset, std::size_t count) {
  const std::string_view table = slice(bytes, offset, count * sizeof(Entry));
  std::vector<Entry> found(count);
  if (count > 0) std::memcpy(found.data(), table.data(), table.size());
  return found;
}

template <class Entry>
std::vector<Entry> entries(std::string_view bytes, const Section& section) {
  return entries<Entry>(bytes, section.sh_offset, section.sh_size / sizeof(Entry));
}

std::string text_at(std::string_view bytes, const Section& strings, std::size_t offset) {
  const std::string_view rest =
      slice(slice(bytes, strings.sh_offset, strings.sh_size), offset, strings.sh_size - offset);
  return std::string(rest.substr(0, rest.find('\0')));
}

}  // namespace

Linkage read_linkage(std::string_view bytes) {
  Linkage found;
  const auto header = entries<ElfW(Ehdr)>(bytes, 0, 1).front();
  for (const auto& segment : entries<ElfW(Phdr)>(bytes, header.e_phoff, header.e_phnum)) {
    found.read_only_relocations |= segment.p_type == PT_GNU_RELRO;
  }
  const auto sections = entries<Section>(bytes, header.e_shoff, header.e_shnum);
  expect(!sections.empty(), "it has no table of sections. Strip it with plain `strip`.");
  for (const Section& section : sections) {
    if (section.sh_type == SHT_DYNSYM) {
      for (const auto& symbol : entries<ElfW(Sym)>(bytes, section)) {
        if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
        std::string name = text_at(bytes, sections.at(section.sh_link), symbol.st_name);
        if (!contains(kLinkersOwn, name)) found.exports.push_back(std::move(name));
      }
    } else if (section.sh_type == SHT_DYNAMIC) {
      for (const auto& entry : entries<ElfW(Dyn)>(bytes, section)) {
        found.binds_now |= entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_NOW) != 0;
        if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH) {
          found.run_path = text_at(bytes, sections.at(section.sh_link), entry.d_un.d_val);
        }
      }
    }
  }
  return found;
}

}  // namespace odh::plugin_tool
