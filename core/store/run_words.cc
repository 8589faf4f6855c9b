#include "store/run_words.h"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "base/spelling.h"
#include "base/text.h"
#include "store/connection.h"
#include "store/database.h"

namespace odh::store {
namespace {

std::string words_of(Database& database, std::int64_t block) {
  const std::int64_t first = block * kRunsPerBlock, last = first + kRunsPerBlock - 1;
  std::string all;
  const auto add = [&](std::string text) { all += comparable(std::move(text)) + " "; };
  database.query("SELECT command, workspace FROM runs WHERE id BETWEEN ? AND ?", {first, last},
                 [&](const Row& run) {
                   add(run.text(0));
                   add(as_folder(run.text(1)));
                 });
  database.query("SELECT target FROM denials WHERE run BETWEEN ? AND ?", {first, last},
                 [&](const Row& denial) { add(denial.text(0)); });

  std::unordered_set<std::string_view> seen;
  std::string distinct;
  for (const std::string_view word : split(all, ' ')) {
    if (seen.insert(word).second) distinct.append(word).push_back(' ');
  }
  return distinct;
}

}  // namespace

std::string comparable(std::string text) {
  bool is_ascii = true;
  for (char& c : text) {
    is_ascii &= (c & 0x80) == 0;
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    if (c == '\0') c = ' ';
  }
  return is_ascii ? text : folded(text, System::macos);
}

std::string as_folder(const std::string& workspace) {
  return workspace.ends_with('/') ? workspace : workspace + "/";
}

void list_words_before(Database& database, std::int64_t block) {
  database.transaction([&] {
    std::int64_t next = block;
    database.query(
        "SELECT coalesce((SELECT max(block) + 1 FROM run_words), (SELECT min(id) FROM runs) / ?)",
        {kRunsPerBlock}, [&](const Row& row) { next = row.integer(0); });
    for (; next < block; ++next)
      database.execute("INSERT INTO run_words VALUES (?, ?)", {next, words_of(database, next)});
  });
}

void add_words(Database& database, std::int64_t run, const std::string& text) {
  database.execute("UPDATE run_words SET words = words || ? WHERE block = ?",
                   {comparable(text) + " ", run / kRunsPerBlock});
}

bool may_hold(Connection& connection, std::int64_t block, std::string_view text) {
  bool may = true;
  connection.run("SELECT words FROM run_words WHERE block = ?", {block}, [&](const Row& row) {
    const std::string words = row.text(0);
    may = std::ranges::all_of(split(text, ' '), [&](std::string_view word) {
      const std::boyer_moore_horspool_searcher searcher(word.begin(), word.end());
      return std::search(words.begin(), words.end(), searcher) != words.end();
    });
  });
  return may;
}

}  // namespace odh::store
