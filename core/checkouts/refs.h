#pragma once

#include <map>
#include <string>
#include <string_view>

// git's refs as text.
namespace odh::checkouts {

/// Object ids, in hex, by full name.
using Refs = std::map<std::string, std::string, std::less<>>;

inline constexpr std::string_view kBranches = "refs/heads/", kTags = "refs/tags/",
                                  kRemotes = "refs/remotes/";

/// "" if there is none.
std::string value_of(const Refs& refs, std::string_view name);
/// "" removes it.
void assign(Refs& refs, const std::string& name, const std::string& value);

bool is_object_id(std::string_view text);
/// As git check-ref-format, for a name under "refs/".
bool is_ref_name(std::string_view name);
/// Whether an environment gets a copy of it.
bool is_lent(std::string_view name);
/// As people type it.
std::string short_name(std::string_view name);

/// Whether `name` would be a folder of one of `refs`, or the reverse. It holds for files too.
bool collides(std::string_view name, const Refs& refs);
/// Whether a new branch or tag would change what a word means in git's commands.
bool is_misleading(std::string_view name, const Refs& refs);

/// The format of packed-refs. Lines that are not a ref are skipped.
Refs parse_refs(std::string_view text);
std::string format_refs(const Refs& refs);

}  // namespace odh::checkouts
