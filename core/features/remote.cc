#include "features/remote.h"

#include <csignal>

#include "base/exec.h"
#include "base/locations.h"
#include "base/memory_file.h"
#include "base/spawn.h"

namespace odh::features {
namespace {

/// A digest is remembered with its place, so that it yields only what that place has served.
std::string name_for(const Reference& reference, const std::string& pin) {
  return reference.place + " " + (pin.empty() ? reference.tag : pin);
}

/// `out` has both streams.
Captured run_fetcher(const Strings& arguments, const Remote& remote) {
  const Fd said = memory_file("");
  SpawnOptions options{{Install::current().libexec_dir() + "/odh-fetch"},
                       remote.env.entries(),
                       {-1, said.get(), said.get()},
                       true};
  options.argv.insert(options.argv.end(), arguments.begin(), arguments.end());
  const Process child = spawn(options);
  const Fd exited = watch_exit(child);
  Captured result;
  while (!wait_readable(exited.get(), 50)) {
    if (remote.stop.stop_requested()) ::kill(-child, SIGKILL);
  }
  result.status = wait_for(child);
  result.timed_out = result.status == 128 + SIGALRM;
  result.out = trim(read_from_start(said, 2000));
  return result;
}

std::string last_line_of(const Captured& run) {
  return run.out.substr(run.out.rfind('\n') + 1);
}

std::string problem_of(const Captured& run) {
  return run.timed_out ? "fetching it took more than two minutes. Try again."
                       : printable(last_line_of(run));
}

}  // namespace

std::optional<Cache::Entry> Remote::cached(const Reference& reference,
                                           const std::string& pin) const {
  return cache.find(name_for(reference, pin));
}

void Remote::fetch(Feature& feature, const std::string& pin, bool approved) const {
  const Reference& reference = feature.reference;
  const auto before = cached(reference, pin);
  // A registry is only asked for fixed paths. A URL can ask any local service for anything.
  const bool is_known = before || reference.kind == Reference::Kind::oci;
  const char* const reach = approved ? "any" : is_known ? "named" : "far";
  const Cache::Stage stage(cache);
  const Captured run = run_fetcher({feature.written, pin, reach, stage.path()}, *this);
  if (stop.stop_requested()) throw Error("cancelled while fetching " + feature.written);

  const std::string last_line = last_line_of(run);
  if (run.status == 0 && is_digest(last_line)) {
    feature.digest = last_line;
    feature.folder = cache.keep(stage, feature.digest);
    cache.remember(name_for(reference, feature.digest), feature.digest);
  } else if (before) {
    feature.digest = before->digest;
    feature.folder = before->folder;
  } else {
    feature.withheld = run.status == kTooNear;
    feature.problem = problem_of(run);
    return;
  }
  if (pin.empty()) cache.remember(name_for(reference, ""), feature.digest);
}

std::string Remote::fetch_image(const std::string& name) const {
  const Cache::Stage stage(cache);
  const Captured run = run_fetcher({name, "", "image", stage.path()}, *this);
  if (stop.stop_requested()) throw Error("cancelled while asking for " + name);
  const std::string digest = last_line_of(run);
  if (run.status != 0 || !is_digest(digest))
    return "odh cannot read it from its registry: " + problem_of(run);
  cache.keep(stage, digest);
  cache.remember(name, digest);
  return "";
}

}  // namespace odh::features
