#include "environments/dotfiles.h"

#include <algorithm>

#include "base/memory_file.h"
#include "base/path.h"
#include "base/spawn.h"
#include "checkouts/host_git.h"
#include "environments/checkout_folders.h"
#include "environments/host_command.h"
#include "environments/start_log.h"
#include "features/cache.h"
#include "features/held_path.h"
#include "review/places.h"

namespace odh::environments {
namespace {

// A mount may be a folder of the host's, or of other containers. `stat` tells no bind mount from
// another on the same disk, and some images lack it.
constexpr const char* kIsMounted = R"sh(
is_mounted() {
  while read -r _ _ _ _ point _; do
    case $point in *\\*) point=$(printf %b "$point") ;; esac
    if [ "$point" -ef "$1" ]; then return 0; fi
  done </proc/self/mountinfo
  return 1
}
)sh";

constexpr int kOccupied = 90;
// Some tars stop reading at the end mark, which is followed by padding.
constexpr const char* kUnpack = R"sh(
if [ -L "$HOME/dotfiles" ] || is_mounted "$HOME/dotfiles"; then exit 90; fi
mkdir -p "$HOME/dotfiles" && tar -xof - -C "$HOME/dotfiles" && cat >/dev/null
)sh";

// $1 is the user's command, the name of a script, or "".
constexpr const char* kInstall = R"sh(
cd "$HOME/dotfiles" || exit
if [ -n "$1" ] && [ ! -f "./$1" ]; then exec /bin/sh -c "$1"; fi
for script in "$1" install.sh install bootstrap.sh bootstrap script/bootstrap setup.sh setup \
  script/setup; do
  if [ -f "./$script" ]; then chmod +x "./$script" && exec "./$script"; exit; fi
done
link() {
  if [ ! -e "$1" ] || [ "$1" -ef "$HOME/$1" ]; then return; fi
  if is_mounted "$HOME/$1"; then
    echo "~/$1 is mounted, and is left as it is"
  elif [ -d "$1" ] && [ ! -L "$1" ] && [ ! -L "$HOME/$1" ]; then
    mkdir -p "$HOME/$1" || exit
    for entry in "$1"/* "$1"/.[!.]*; do link "$entry"; done
  elif [ -d "$1" ] && [ -d "$HOME/$1" ] && [ -L "$HOME/$1" ]; then
    echo "~/$1 is a link to a folder, and is left as it is"
  else
    aside=$HOME/$1.before-dotfiles
    while [ -e "$aside" ] || [ -L "$aside" ]; do aside=$aside~; done
    if [ -e "$HOME/$1" ] || [ -L "$HOME/$1" ]; then mv "$HOME/$1" "$aside" || exit; fi
    ln -s "$PWD/$1" "$HOME/$1" || exit
  fi
}
for name in .[!.]*; do
  case $name in .github | .gitmodules | .devcontainer*) ;; *) link "$name" ;; esac
done
)sh";

[[noreturn]] void fail(const Site& site, const std::string& what) {
  throw Error(what + ". Correct that, or `dotfiles` in " + site.context.config->file +
              ", and run `odh up` again.");
}

void clone(const Site& site, const std::string& address, const std::string& folder) {
  Environment env = site.env;
  env.set("GIT_TERMINAL_PROMPT", "0");
  const Strings argv = {"git",     "-c",        "core.autocrlf=false",  "clone",
                        "--quiet", "--depth=1", "--recurse-submodules", "--",
                        address,   "."};
  if (run_on_host(folder, env, argv, for_hostile_text(site.context.progress)) != 0) {
    fail(site, "git cannot clone your dotfiles; `odh logs` has its output");
  }
}

/// An agent must not be able to choose what is copied from the host.
features::HeldPath held_folder(const Site& site, const std::string& path) {
  const ResolvedPath found = resolve_path(path);
  for (const std::string& checkout : checkout_folders(site)) {
    for (const std::string& link : found.links) {
      if (!is_within(link, checkout)) continue;
      fail(site,
           "the way to your dotfiles has a link that a container can replace: " + printable(link));
    }
  }
  std::optional<features::HeldPath> held = features::HeldPath::of(found.real);
  if (!held || held->type() != FileType::folder || held->real() != found.real) {
    fail(site, "your dotfiles are not a folder: " + printable(path));
  }
  if (is_within(resolve_path(site.context.locations.home).real, found.real)) {
    fail(site, "your dotfiles cannot be your whole home folder, which holds your logins");
  }
  return std::move(*held);
}

/// Relative paths: odh's own secrets, and what the folder's git ignores.
Strings left_out(const Site& site, const std::string& folder) {
  Strings paths;
  for (const review::OwnPlace& place : review::own_places(site.env, *site.context.config)) {
    if (place.is_secret && is_within(place.path.real, folder))
      paths.emplace_back(relative_to(place.path.real, folder));
  }
  if (file_type(folder + "/.git") == FileType::missing) return paths;
  const auto git = checkouts::find_git(site.env, folder);
  if (!git) fail(site, "git is not on the PATH, and odh must ask it which dotfiles are ignored");
  // An agent may have written this repository's config, which must get nothing run.
  Environment env = site.env;
  env.set("GIT_ALLOW_PROTOCOL", "none");
  const Captured ignored = run_captured(
      {*git, "-C", folder, "--git-dir=.git", "--work-tree=.", "-c", "core.fsmonitor=false",
       "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"},
      env.entries(), 60'000);
  if (ignored.status != 0 || ignored.out.size() > 256 << 10) {
    fail(site, "git cannot list which dotfiles are ignored: " + checkouts::complaint(ignored.err));
  }
  for (const std::string_view path : split(ignored.out, '\0'))
    paths.emplace_back(path.substr(0, path.size() - (path.ends_with('/') ? 1 : 0)));
  return paths;
}

void copy_in(const Site& site, Shell& shell, const features::HeldPath& folder) {
  const auto tar = find_program("tar", site.env.get("PATH"));
  if (!tar) fail(site, "tar is not on the PATH, and odh copies your dotfiles with it");
  Strings argv = {*tar, "--exclude=.git", "--anchored", "--no-wildcards"};
  for (const std::string& path : left_out(site, folder.real()))
    argv.push_back("--exclude=./" + path);
  argv.insert(argv.end(), {"-C", "/proc/self/fd/3", "-cf", "-", "."});
  Pipe archive = make_pipe();
  const Fd said = memory_file("");
  const Process child = spawn({argv, {}, {-1, archive.write.get(), said.get(), folder.fd()}, true});
  archive.write.reset();
  const auto end_tar = [&] {
    archive.read.reset();
    return wait_for(child);
  };
  int unpacked = 0;
  try {
    unpacked = shell.run_shown(shell.command({"/bin/sh", "-c", std::string(kIsMounted) + kUnpack}),
                               archive.read.get());
  } catch (const Error&) {
    end_tar();
    throw;
  }
  const int packed = end_tar();
  if (unpacked == kOccupied) {
    fail(site, "~/dotfiles in the container is a mount or a link, which a copy would overwrite");
  }
  const std::string complaint = printable(trim(read_from_start(said, 1000)));
  if (packed != 0 && !complaint.empty()) fail(site, "your dotfiles cannot be read: " + complaint);
  if (packed != 0 || unpacked != 0) {
    fail(site, "your dotfiles need `tar` and a writable home folder in the container");
  }
}

}  // namespace

void install_dotfiles(const Site& site, Shell& shell, const config::Personal& own) {
  site.say("Installing your dotfiles");
  if (is_absolute(own.dotfiles)) {
    copy_in(site, shell, held_folder(site, own.dotfiles));
  } else {
    const features::Cache::Stage stage(features::Cache::of(site.context.locations));
    clone(site, own.dotfiles, stage.path());
    copy_in(site, shell, features::HeldPath::of(stage.path()).value());
  }
  const int status =
      shell.run_shown(shell.command({"/bin/sh", "-c", std::string(kIsMounted) + kInstall,
                                     "dotfiles", shell.variables().replace(own.dotfiles_install)}));
  if (status != 0) {
    fail(site, "installing your dotfiles failed with status " + std::to_string(status) +
                   "; `odh logs` has the output");
  }
}

}  // namespace odh::environments
