#include "nodes/copies.h"

#include <fcntl.h>

#include "base/files.h"
#include "base/random.h"
#include "nodes/survey.h"
#include "resolve/digest.h"

// On the node, files/ has each file once, and a folder of copies/ has hard links to them.
namespace odh::nodes {
namespace {

struct File {
  std::string id;
  std::uint64_t size = 0;
};
using Files = std::map<std::string, File>;

std::string id_of(const Json& identity) {
  return to_hex(resolve::sha256(identity.dump())).substr(0, 24);
}

/// By its stamp, since reading a large program takes longer than starting a container.
File file_at(const std::string& path) {
  const FileStamp stamp = stamp_of(path);
  return {id_of(Json::Array{stamp.inode, stamp.size, stamp.changed_ns}), stamp.size};
}

Files files_in(const std::string& folder) {
  if (!can_list(folder)) throw_errno("cannot read " + printable(folder));
  Files files;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (entry.type != FileType::file)
      throw Error(printable(folder + "/" + entry.name) + " is not a file, so it cannot be copied");
    files[entry.name] = file_at(folder + "/" + entry.name);
  }
  return files;
}

void send(const Link& link, const std::string& path, const File& file,
          const runtimes::Progress& progress) {
  if (file.size >> 20 >= 10) {
    progress.say("Sending " + path.substr(path.rfind('/') + 1) + " (" +
                 std::to_string(file.size >> 20) + " MB) to " + link.node().name + "\n");
  }
  const Fd source(check(::open(path.c_str(), O_RDONLY | O_CLOEXEC), "cannot read " + path));
  // The writer of an upload that was cut off may still be alive.
  const std::string part = "/files/" + to_hex(random_bytes(8)) + ".part";
  const Ssh ssh = link.ssh(progress.stop);
  ssh.upload(source.get(), folder_on(link.node()) + part);
  if (file_at(path).id != file.id)
    throw Error(printable(path) + " changed while it was being sent. Try again.");
  ssh.run(folder_line(link.node()) + "part=$folder" + part + " size=" + std::to_string(file.size) +
          " id=" + file.id + R"sh(
    [ $(wc -c <"$part") -eq $size ] || { echo "a file arrived incomplete" >&2; exit 1; }
    chmod 755 "$part"
    mv "$part" "$folder/files/$id")sh");
}

}  // namespace

Copy provide_copy(const Link& link, const std::string& folder, const runtimes::Progress& progress) {
  const Files files = files_in(folder);
  Json::Object identity;
  std::string ids, linking;
  for (const auto& [name, file] : files) {
    identity.emplace_back(name, file.id);
    ids += " " + file.id;
    linking += "ln \"$folder/files/" + file.id + "\" \"$copy.part\"/" + shell_quote(name) + "\n";
  }
  const std::string head =
      folder_line(link.node()) + "copy=$folder/copies/" + id_of(identity) + " ids='" + ids + "'\n";
  const Fd turn = link.files_turn(progress.stop);
  const Ssh ssh = link.ssh(progress.stop);
  Report found = ssh.run(head + R"sh(
    say path "$copy"
    if [ -d "$copy" ]; then
      touch "$copy"
      say whole yes
    else
      umask 077
      mkdir -p "$folder/files" "$folder/copies"
      rm -rf "$folder"/*/*.part
      for id in $ids; do [ -f "$folder/files/$id" ] || say "$id" missing; done
    fi)sh");
  if (found.contains("whole")) return {found["path"], false};
  for (const auto& [name, file] : files) {
    if (found.erase(file.id) > 0) send(link, folder + "/" + name, file, progress);
  }
  ssh.run(head + "mkdir -m 755 \"$copy.part\"\n" + linking + R"(mv "$copy.part" "$copy")");
  return {found["path"], true};
}

void prune_copies(const Link& link, const Strings& in_use, const std::stop_token& stop) {
  const Fd turn = link.files_turn(stop);
  link.ssh(stop).run(folder_line(link.node()) + "used=" + shell_quote(join(in_use, " ")) + R"sh(
    cd "$folder/copies"
    for copy in $(find . ! -name . -prune -mtime +0); do
      case $used in *"${copy#.}"*) ;; *) rm -rf "$copy" ;; esac
    done
    find ../files -type f -links 1 -exec rm -f {} +)sh");
}

}  // namespace odh::nodes
