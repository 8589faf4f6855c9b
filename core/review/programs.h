#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"

// What well-known programs do with the files that they are given.
namespace odh::review {

enum class Arguments : std::uint8_t {
  read,     ///< For any program that is not known.
  run,      ///< A shell's.
  ignored,  ///< Their content makes no difference.
  written,
  last_written,
};
Arguments arguments_of(std::string_view program);

/// Globs for the files that a command with this word in it reads without naming them.
Strings implied_by(std::string_view word);

/// The scripts of a package.json that a package manager may run, given these arguments.
Strings package_scripts_for(const Strings& words);

enum class Language : std::uint8_t { data, shell, package, other };
/// `is_run` says that a shell or the kernel is given the file.
Language language_of(const std::string& path, std::string_view content, bool is_run);

/// The files that a program in another language than the shell's may import or run.
Strings modules_named_in(const std::string& path, const std::string& content);

}  // namespace odh::review
