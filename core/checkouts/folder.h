#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/fd.h"
#include "base/files.h"

namespace odh::checkouts {

/// A folder in which someone hostile may be writing. No link in it is followed, and nothing but a
/// regular file is opened: anything else counts as missing. Other failures throw Error.
class Folder {
 public:
  /// `path` is real. What is made in a `shared` one is open to every user.
  explicit Folder(std::string path, bool shared = false);

  const std::string& path() const { return path_; }
  bool has(const std::string& name) const;
  FileStamp stamp(const std::string& name) const;
  std::vector<FolderEntry> list(const std::string& name) const;
  Fd open(const std::string& name) const;
  /// "" if it is missing. Throws for more than `limit` bytes.
  std::string read(const std::string& name, std::size_t limit) const;
  /// Nothing unless it is a link.
  std::optional<std::string> link_target(const std::string& name) const;

  // These make the folders on the way.
  void make(const std::string& name) const;
  void write(const std::string& name, std::string_view content) const;
  void append(const std::string& name, std::string_view content) const;
  /// Keeps the file's time, by which git knows which entries of an index it can trust.
  void copy_in(const std::string& name, int file) const;

  /// Removes a file, or a folder if it is empty.
  void remove(const std::string& name) const;

  /// git's way to replace a file: whoever creates NAME.lock may rename it to NAME.
  class Lock {
   public:
    /// Throws Error if another holds it for more than a moment.
    Lock(const Folder& folder, const std::string& name);
    Lock(const Lock&) = delete;
    ~Lock();
    void fill(int file);
    void commit(std::string_view content = {});

   private:
    Fd parent_, file_;
    std::string name_;
  };

 private:
  Fd find(const std::string& name, int flags) const;
  Fd made(const std::string& name) const;
  Fd create(int parent, const std::string& name) const;

  std::string path_;
  Fd root_;
  bool shared_;
};

}  // namespace odh::checkouts
