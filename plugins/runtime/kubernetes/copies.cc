#include "kubernetes/copies.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "common/words.h"
#include "kubernetes/pod/contract.h"
#include "kubernetes/session.h"

namespace odh::kubernetes {
namespace {

/// By its stamp, since reading a large program takes longer than starting a pod.
std::string stamp_of(const struct stat& about) {
  return std::to_string(about.st_ino) + " " + std::to_string(about.st_size) + " " +
         std::to_string(about.st_mtim.tv_sec) + " " + std::to_string(about.st_mtim.tv_nsec);
}

/// False if the receiver has gone.
bool send(const Cluster& cluster, Session& session, const std::string& path,
          const Copy::File& file) {
  if (file.size >> 20 >= 10) {
    cluster.call.say("Sending " + file.name + " (" + std::to_string(file.size >> 20) +
                     " MB) to the cluster\n");
  }
  const Fd source(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW));
  for (std::uint64_t left = file.size; left > 0;) {
    const std::string part = source ? read_some(source.get(), cluster.cancel_fd()) : "";
    struct stat about{};
    require(!part.empty() && ::fstat(source.get(), &about) == 0 && stamp_of(about) == file.stamp,
            in_quotes(path) + " cannot be read, or changed while it was being sent. Try again.");
    if (!session.write(part, cluster.cancel_fd())) return false;
    left -= part.size();
  }
  return true;
}

void deliver_one(const Cluster& cluster, const std::string& object, const Copy& copy) {
  Strings argv{kProgram, "receive", kClaimFolder + ("/" + copy.folder), copy.id};
  for (const Copy::File& it : copy.files)
    argv.insert(argv.end(), {it.name, std::to_string(it.mode), std::to_string(it.size)});
  Session session(cluster, {object, kPrepareContainer, argv, true});
  std::string out, said;
  const auto listen = [&](bool is_stderr, std::string_view bytes) {
    std::string& kept = is_stderr ? said : out;
    if (kept.size() < 16'000) kept += bytes.substr(0, 1000);
    return out != kWanted;
  };
  std::optional<int> status = session.finish(listen);
  if (!status) {
    out.clear();
    for (const Copy::File& it : copy.files) {
      if (!send(cluster, session, copy.source + "/" + it.name, it)) break;
    }
    status = session.finish(listen);
  }
  require(status == 0, "cannot copy files to the pod's volume: " +
                           (said.empty() ? "their receiver was ended" : last_lines(said)));
}

}  // namespace

Copy read_copy(const std::string& source, const std::string& target) {
  Copy copy{.source = source, .folder = copy_folder(target)};
  std::error_code code;
  for (const auto& entry : std::filesystem::directory_iterator(source, code)) {
    struct stat about{};
    require(::lstat(entry.path().c_str(), &about) == 0 && S_ISREG(about.st_mode),
            in_quotes(entry.path().string()) + " is not a file, so it cannot be copied");
    copy.files.push_back({entry.path().filename(), stamp_of(about),
                          (about.st_mode & S_IXUSR) != 0 ? 0755U : 0644U,
                          static_cast<std::uint64_t>(about.st_size)});
  }
  require(!code, in_quotes(source) + " is to be copied, and cannot be read: " + code.message());
  std::ranges::sort(copy.files, {}, &Copy::File::name);
  for (const Copy::File& it : copy.files)
    copy.id += it.name + "/" + it.stamp + " " + std::to_string(it.mode) + "/";
  copy.id = short_hash(copy.id);
  return copy;
}

void deliver(const Cluster& cluster, const std::string& object, const std::vector<Copy>& copies) {
  for (const Copy& copy : copies) deliver_one(cluster, object, copy);
}

}  // namespace odh::kubernetes
