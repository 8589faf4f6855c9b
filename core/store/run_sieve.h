#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Each full block of the log has a sieve: a Bloom filter of the short substrings of its commands,
// workspaces and denials. A search reads only the blocks that may hold its text. That costs one
// write per block, where an index would cost one per run.
namespace odh::store {

class Connection;
class Database;

/// A run's block is its id divided by this. The schema knows the number too.
inline constexpr std::int64_t kRunsPerBlock = 512;

/// Without case, and with spaces between a command's words.
std::string comparable(std::string text);

/// Makes the sieves that the blocks before this one still lack.
void make_sieves_before(Database& database, std::int64_t block);
/// For a run that got a denial, since its block may already have a sieve.
void add_to_sieve(Database& database, std::int64_t run);

/// What one search asks of the sieves.
class Sifter {
 public:
  /// Where a substring is noted: some bits of one word of one part, which is a row.
  struct Spot {
    std::uint32_t part, word;
    std::uint64_t bits;
  };

  /// `text` is comparable. It and `workspace` may be empty.
  Sifter(const std::string& text, const std::string& workspace, bool denied);

  /// False only if no run of the block matches.
  bool lets_through(Connection& connection, std::int64_t block);

 private:
  std::vector<std::vector<Spot>> by_part_;
};

}  // namespace odh::store
