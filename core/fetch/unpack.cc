#include "fetch/unpack.h"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "base/error.h"
#include "base/text.h"

namespace odh::fetch {
namespace {

using features::Tree;

[[noreturn]] void refuse(archive* reader) {
  const char* const reason = archive_error_string(reader);
  throw Error(std::string("it is not a whole tar archive: ") + (reason ? reason : "damaged") + ".");
}

/// Stops just after `limit`, whatever size the entry claims.
std::string content_of(archive* reader, std::size_t limit) {
  std::string content;
  char buffer[65536];
  while (content.size() <= limit) {
    const la_ssize_t count = archive_read_data(reader, buffer, sizeof buffer);
    if (count < 0) refuse(reader);
    if (count == 0) break;
    content.append(buffer, count);
  }
  return content;
}

}  // namespace

Tree unpack(const std::string& bytes) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> owner(archive_read_new(),
                                                                     archive_read_free);
  archive* const reader = owner.get();
  archive_read_support_filter_gzip(reader);
  archive_read_support_format_tar(reader);
  if (archive_read_open_memory(reader, bytes.data(), bytes.size()) != ARCHIVE_OK) refuse(reader);
  Tree tree;
  archive_entry* entry = nullptr;
  for (int status; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    const char* const path = status >= ARCHIVE_WARN ? archive_entry_pathname(entry) : nullptr;
    if (!path || status == ARCHIVE_RETRY) refuse(reader);
    if (const char* const original = archive_entry_hardlink(entry)) {
      tree.add_copy(path, original);
    } else if (const char* const target = archive_entry_symlink(entry)) {
      tree.add(path, Tree::Kind::link, target);
    } else if (archive_entry_filetype(entry) == AE_IFDIR) {
      tree.add(path, Tree::Kind::folder);
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      tree.add(path, Tree::Kind::file, content_of(reader, tree.bytes_left()));
    } else {
      throw Error("its entry \"" + printable(path) + "\" is not a file, a folder or a link.");
    }
  }
  return tree;
}

}  // namespace odh::fetch
