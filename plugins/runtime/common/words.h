#pragma once

#include <odh/types.hpp>

// Checks for strings that a repository chose.
namespace odh::runtime {

/// Throws unless `holds`.
void require(bool holds, const std::string& otherwise);

/// For a message.
std::string in_quotes(std::string_view text);

bool is_among(std::string_view word, const sdk::Strings& words);

/// Whether it is not empty, and has only letters, digits and `others`.
bool is_made_of(std::string_view word, std::string_view others);
/// The same, and it starts with a letter or digit.
bool is_name(std::string_view word, std::string_view others);

/// Compose and the kubelet put variables in at a dollar sign, unless it is written twice.
std::string literal(const std::string& text);
/// The reverse.
std::string plain(const std::string& written);

/// Each returns its argument, or throws.
std::string checked_reference(const std::string& image);
/// The name of a variable or a label.
std::string checked_key(const std::string& key);

}  // namespace odh::runtime
