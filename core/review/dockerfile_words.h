#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

// A Dockerfile as any builder might read it. Where they differ, this errs towards seeing more: the
// lines of a here-document count as instructions too.
namespace odh::review {

/// The value of a line such as "# syntax=VALUE"; "" if it is not that directive.
std::string directive(std::string_view line, std::string_view name);

/// With continuation lines joined, and comments left out.
Strings instructions_in(const std::string& text, char escape);

/// Without quotes, and without JSON's brackets and commas. It also splits at what is not ASCII,
/// since builders do at some of that.
Strings words_of(const std::string& instruction);

/// Whether nothing that a builder could take for an argument follows the word.
bool is_last(std::string_view word, std::string_view instruction);

}  // namespace odh::review
