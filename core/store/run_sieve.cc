#include "store/run_sieve.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/spelling.h"
#include "store/connection.h"
#include "store/database.h"

namespace odh::store {
namespace {

using Spot = Sifter::Spot;
using Words = std::vector<std::uint64_t>;

// These numbers and spot_of() are part of the database's format.
static_assert(std::endian::native == std::endian::little);
constexpr std::array<std::size_t, 5> kLengths = {6, 4, 3, 2, 1};
/// A part fits a page of the database, so that a search reads little of a large sieve.
constexpr std::int64_t kParts = 32;
constexpr std::size_t kMostWords = 480;

Spot spot_of(std::uint64_t key) {
  key = (key ^ key >> 29) * 0x9e3779b97f4a7c15;
  key = (key ^ key >> 32) * 0xd6e8feb86659fd93;
  const auto bit = [&](int shift) { return std::uint64_t{1} << (key >> shift & 63); };
  return {static_cast<std::uint32_t>(key >> 59),
          static_cast<std::uint32_t>((key >> 20 & 0x1fffff) % kMostWords),
          bit(53) | bit(47) | bit(41)};
}

/// For each substring of that length. Those of runs with a denial have spots of their own too.
void each_spot(std::string_view text, std::size_t length, bool denied, const auto& take) {
  const std::uint64_t mask = (std::uint64_t{1} << 8 * length) - 1,
                      mark = std::uint64_t{denied} << 56;
  std::uint64_t window = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    window = window << 8 | static_cast<unsigned char>(text[at]);
    if (at + 1 >= length) take(spot_of((window & mask) | mark));
  }
}

/// So that a workspace starts with each folder above it.
std::string as_folder(const std::string& workspace) {
  return workspace.ends_with('/') ? workspace : workspace + "/";
}

std::vector<Words> sieve_of(Database& database, std::int64_t first, std::int64_t last) {
  std::vector<Words> parts(kParts, Words(kMostWords));
  const auto set = [&](const Spot& spot) { parts[spot.part][spot.word] |= spot.bits; };
  const auto add = [&](std::string given, bool denied) {
    const std::string text = comparable(std::move(given));
    for (const std::size_t length : kLengths) {
      each_spot(text, length, false, set);
      if (denied) each_spot(text, length, true, set);
    }
  };
  database.query("SELECT command, workspace, denial_count FROM runs WHERE id BETWEEN ? AND ?",
                 {first, last}, [&](const Row& run) {
                   add(run.text(0), run.integer(2) > 0);
                   add(as_folder(run.text(1)), run.integer(2) > 0);
                 });
  database.query("SELECT target FROM denials WHERE run BETWEEN ? AND ?", {first, last},
                 [&](const Row& denial) { add(denial.text(0), true); });
  return parts;
}

/// The size of `small` divides kMostWords.
Words folded_into(Words small, const Words& large) {
  for (std::size_t at = 0; at < large.size(); ++at) small[at % small.size()] |= large[at];
  return small;
}

/// Halves it for as long as at most 40% of its bits are set. Some 6% of lookups then pass wrongly.
Words shrunk(Words words) {
  while (words.size() % 2 == 0) {
    Words half = folded_into(Words(words.size() / 2), words);
    std::size_t set = 0;
    for (const std::uint64_t word : half) set += std::popcount(word);
    if (set * 10 > half.size() * 64 * 4) break;
    words = std::move(half);
  }
  return words;
}

/// Empty if there is none.
template <auto query>
Words load(auto& source, std::int64_t block, std::int64_t part) {
  Words words;
  (source.*query)("SELECT bits FROM sieves WHERE id = ?", {block * kParts + part},
                  [&](const Row& row) {
                    const std::string bytes = row.text(0);
                    words.resize(bytes.size() / 8);
                    if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * 8);
                  });
  return words;
}

void save(Database& database, std::int64_t block, std::int64_t part, const Words& words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size() * 8);
  database.execute("REPLACE INTO sieves VALUES (?, CAST(? AS BLOB))",
                   {block * kParts + part, bytes});
}

}  // namespace

std::string comparable(std::string text) {
  unsigned char seen = 0;
  for (char& c : text) {
    seen |= c;
    c = c == '\0' ? ' ' : c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
  }
  return seen < 0x80 ? text : folded(text, System::macos);
}

void make_sieves_before(Database& database, std::int64_t block) {
  database.transaction([&] {
    std::int64_t next = block;
    database.query(
        "SELECT coalesce((SELECT max(id) FROM sieves) / ? + 1, (SELECT min(id) FROM runs) / ?)",
        {kParts, kRunsPerBlock}, [&](const Row& row) { next = row.integer(0); });
    for (; next < block; ++next) {
      const std::int64_t first = next * kRunsPerBlock;
      const std::vector<Words> parts = sieve_of(database, first, first + kRunsPerBlock - 1);
      for (std::int64_t n = 0; n < kParts; ++n) save(database, next, n, shrunk(parts[n]));
    }
  });
}

void add_to_sieve(Database& database, std::int64_t run) {
  const std::int64_t block = run / kRunsPerBlock;
  std::vector<Words> parts;
  for (std::int64_t n = 0; n < kParts; ++n) {
    const Words before = load<&Database::query>(database, block, n);
    if (before.empty()) return;
    if (parts.empty()) parts = sieve_of(database, run, run);
    if (const Words now = folded_into(before, parts[n]); now != before)
      save(database, block, n, now);
  }
}

Sifter::Sifter(const std::string& text, const std::string& workspace, bool denied)
    : by_part_(kParts) {
  for (const std::string& it : {text, workspace.empty() ? "" : comparable(as_folder(workspace))}) {
    if (it.empty()) continue;
    each_spot(it, *std::ranges::lower_bound(kLengths, it.size(), std::greater()), denied,
              [&](const Spot& spot) { by_part_[spot.part].push_back(spot); });
  }
  std::erase_if(by_part_, [](const auto& spots) { return spots.empty(); });
}

bool Sifter::lets_through(Connection& connection, std::int64_t block) {
  const auto lacking = std::ranges::find_if(by_part_, [&](const std::vector<Spot>& spots) {
    const Words words = load<&Connection::run>(connection, block, spots.front().part);
    return !words.empty() && std::ranges::any_of(spots, [&](const Spot& spot) {
      return (words[spot.word % words.size()] & spot.bits) != spot.bits;
    });
  });
  if (lacking == by_part_.end()) return true;
  // What this block lacks, the next is likely to lack too.
  std::rotate(by_part_.begin(), lacking, lacking + 1);
  return false;
}

}  // namespace odh::store
