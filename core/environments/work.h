#pragma once

#include <string>

#include "environments/site.h"

// What has been done in an environment, here or away. Each function first brings its commits home,
// if it runs, and throws Error.
namespace odh::environments {

/// A commit in the checkout's objects that has all of the work, committed or not. It moves no
/// branch. For one that is away, and stopped or unreachable, it is the last that was taken.
std::string snapshot_work(Site& site);

/// Makes that the tip of the checkout's branch, and returns the tip.
std::string commit_work(Site& site, const std::string& message);

/// What only the environment has, and removing it would lose, in a sentence; "" if nothing. The
/// checkout's own files do not count. Not being able to tell does.
std::string unsaved_work(Site& site);

/// For one that is away and about to be stopped: keeps its snapshot, and notes what is unsaved.
void note_work(const Site& site);
/// That note counts only after this, since a container whose stop failed may have worked on.
void note_stopped(const Site& site, const runtimes::Container& was_running);

/// Between these two an away environment has never had the branch, and so has no work to lose.
void note_unused(const Site& site);
void note_used(const Site& site);

}  // namespace odh::environments
