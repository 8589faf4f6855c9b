#include "checkouts/host_git.h"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/error.h"
#include "base/exec.h"
#include "base/memory_file.h"
#include "base/path.h"

namespace odh::checkouts {
namespace {

constexpr int kTimeoutMs = 120'000;
constexpr rlim_t kMostBytes = rlim_t{2} << 30;
constexpr std::size_t kLongestOutput = 256 << 20;

}  // namespace

std::optional<std::string> find_git(const Environment& env, const std::string& checkout) {
  for (const std::string& folder : path_list(env.get("PATH"))) {
    const auto git = find_program("git", folder);
    if (git && !resolve_path(*git).passes_through(checkout)) return git;
  }
  return std::nullopt;
}

void copy_index(const Folder& from, const Folder& to) {
  for (const FolderEntry& entry : from.list("")) {
    if (entry.name != "index" && !entry.name.starts_with("sharedindex.")) continue;
    if (const Fd file = from.open(entry.name); file) to.copy_in(entry.name, file.get());
  }
}

std::string format_settings(bool is_sha256) {
  return std::string("[core]\n\trepositoryformatversion = ") +
         (is_sha256 ? "1\n[extensions]\n\tobjectformat = sha256\n" : "0\n");
}

std::string complaint(std::string_view said) {
  const auto lines = split(said.substr(0, 300), '\n');
  return lines.empty() ? "git failed" : printable(lines.front());
}

const std::string& HostGit::scratch() {
  if (!git_dir_.empty()) return git_dir_;
  const std::string path = loan_.folder + "/scratch";
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
  make_folders(path + "/refs");
  const Folder folder(path);
  folder.write("HEAD", head_text("refs/heads/none"));
  folder.write("config", format_settings(loan_.is_sha256) + "[core]\n\tsplitIndex = false\n");
  if (const Fd shallow = loan_.host().common().open("shallow"); shallow)
    folder.copy_in("shallow", shallow.get());
  return git_dir_ = path;
}

Captured HostGit::run(const Strings& arguments, int in, const Strings& variables) {
  return run(arguments, in, variables, kMostBytes);
}

Captured HostGit::run(const Strings& arguments, int in, const Strings& variables,
                      std::size_t most_written) {
  if (program_.empty()) program_ = find_git(env_, loan_.checkout).value_or("");
  if (program_.empty()) throw Error("git is not on the host's PATH. Install it");
  const Fd out = memory_file(""), err = memory_file("");
  Strings env = variables;
  env.insert(env.end(),
             {"GIT_DIR=" + scratch(), "GIT_WORK_TREE=" + scratch(),
              "GIT_OBJECT_DIRECTORY=" + loan_.common_dir + "/objects", "GIT_CONFIG_NOSYSTEM=1",
              "GIT_ATTR_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=none"});
  SpawnOptions options{
      {program_, "-C", scratch()}, Environment(env).entries(), {in, out.get(), err.get()}, true};
  options.argv.insert(options.argv.end(), arguments.begin(), arguments.end());
  const pid_t child = spawn(options);
  const rlimit memory{kMostBytes, kMostBytes}, file{most_written, most_written}, none{};
  ::prlimit(child, RLIMIT_DATA, &memory, nullptr);
  ::prlimit(child, RLIMIT_CORE, &none, nullptr);
  ::prlimit(child, RLIMIT_FSIZE, &file, nullptr);
  const bool ended = wait_readable(watch_exit(child).get(), kTimeoutMs);
  if (!ended) ::kill(-child, SIGKILL);
  Captured result{wait_for(child), !ended,
                  read_from_start(out, std::min(most_written, kLongestOutput)),
                  read_from_start(err, 4096)};
  if (!ended || result.out.size() == kLongestOutput) throw Error("it is more than git can check");
  return result;
}

std::string HostGit::output(const Strings& arguments, int in, const Strings& variables) {
  Captured result = run(arguments, in, variables);
  if (result.status != 0) throw Error(complaint(result.err));
  return std::move(result.out);
}

std::string HostGit::beginning(const Strings& arguments, std::size_t size) {
  Captured result = run(arguments, -1, {}, size);
  if (result.status != 0 && result.out.size() < size) throw Error(complaint(result.err));
  return std::move(result.out);
}

bool HostGit::is_ancestor(const std::string& older, const std::string& newer) {
  return run({"merge-base", "--is-ancestor", older, newer}).status == 0;
}

bool HostGit::reaches(const Strings& tips, const std::string& commit) {
  std::string input = commit + "\n";
  for (const std::string& tip : tips) input += "^" + tip + "\n";
  return output({"rev-list", "-n1", "--stdin"}, memory_file(input).get()).empty();
}

Refs HostGit::additions(const std::string& from, const std::string& to) {
  const std::string changes = output(
      {"diff-tree", "-r", "-z", "--ignore-submodules=none", "--diff-filter=AT", from, to, "--"});
  const auto fields = split(changes, '\0');
  Refs modes;
  for (std::size_t n = 0; n + 1 < fields.size(); n += 2)
    modes.emplace(fields[n + 1], fields[n].substr(8, 6));
  return modes;
}

Fd HostGit::moved_index(const std::string& from, const std::string& to, const Refs& added) {
  const Folder folder(scratch());
  folder.remove("index");
  copy_index(loan_.host().own(), folder);
  // Where a staged file meets a new folder, or the reverse, read-tree drops one without a word.
  const std::string staged =
      added.empty()
          ? ""
          : output({"diff-index", "--cached", "-z", "--name-only", "--diff-filter=d", from, "--"});
  for (const std::string_view path : split(staged, '\0')) {
    if (collides(path, added)) return {};
  }
  // git looks at the files that changed in the second in which the index was written.
  const Captured result = run({"-C", loan_.checkout, "read-tree", "-i", "-m", from, to}, -1,
                              {"GIT_WORK_TREE=" + loan_.checkout});
  if (result.status == 0) return folder.open("index");
  if (result.err.find("would be overwritten") != std::string::npos) return {};
  throw Error(complaint(result.err));
}

}  // namespace odh::checkouts
