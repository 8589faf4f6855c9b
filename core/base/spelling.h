#pragma once

#include <string>
#include <string_view>

#include "base/system.h"

// The many ways to write one file's path on macOS and Windows, as far as text alone can tell.
// resolve_path settles the rest: links, junctions, 8.3 names and the case that the disk has.
namespace odh {

/// Equal for texts that the system's usual file system takes for the same name. Linux folds
/// nothing. Case is folded in Latin, Greek, Cyrillic and Armenian; macOS also composes accents.
std::string folded(std::string_view text, System system = kSystem);

/// An absolute path, normalised, and without what only gives a file a second address: a Windows
/// stream's name, macOS's firmlinks, and its links /tmp, /var and /etc.
std::string plain_spelling(std::string_view path, System system = kSystem);

/// Whether programs disagree on which file the path names, or it names one by number: on Windows a
/// name that ends in a dot or a space, a device, a wildcard or "C:name"; on macOS /.vol and its
/// kin.
bool is_ambiguous(std::string_view path, System system = kSystem);

/// The name that starts a program of this file name: on Windows, less an ending such as ".exe".
/// Folded, for comparing.
std::string program_key(std::string_view file_name, System system = kSystem);

/// The endings that Windows tries on a program's name.
inline constexpr std::string_view kProgramEndings[] = {".exe", ".com", ".cmd", ".bat", ".ps1"};

}  // namespace odh
