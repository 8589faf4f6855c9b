#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// For each full block of the log, the distinct words of its commands, workspaces and denials. A
// search skips the blocks that lack one of its words. An index would cost every run a write.
namespace odh::store {

class Connection;
class Database;

/// A run's block is its id divided by this. The schema knows the number too.
inline constexpr std::int64_t kRunsPerBlock = 512;

/// Without case, and with spaces between a command's words.
std::string comparable(std::string text);
/// What a workspace is listed as, so that it starts with what each folder above it is listed as.
std::string as_folder(const std::string& workspace);

/// Lists the words of the blocks before this one that have no list yet.
void list_words_before(Database& database, std::int64_t block);
/// For a denial that comes after its run's block may have been listed.
void add_words(Database& database, std::int64_t run, const std::string& text);

/// False only if nothing in the block holds `text`, which is comparable.
bool may_hold(Connection& connection, std::int64_t block, std::string_view text);

}  // namespace odh::store
