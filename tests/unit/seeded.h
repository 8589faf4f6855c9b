#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

// Randomness for property tests. The cases are the same in every run, and ODH_TEST_SEED chooses
// others.
namespace odh::testing {

inline std::mt19937 seeded() {
  const char* const chosen = std::getenv("ODH_TEST_SEED");
  const unsigned long seed = chosen ? std::stoul(chosen) : 1;
  std::printf("to repeat: ODH_TEST_SEED=%lu\n", seed);
  return std::mt19937(seed);
}

/// From `least` to `most` of the pieces.
inline std::string random_text(std::mt19937& random, const std::vector<std::string>& pieces,
                               unsigned least, unsigned most) {
  std::string text;
  for (auto n = least + random() % (most - least + 1); n > 0; --n) {
    text += pieces[random() % pieces.size()];
  }
  return text;
}

/// What a format cannot hold is left out. Each level has all of the one before.
enum class Alphabet : std::uint8_t { printable, controls, bytes };

/// Texts that are full of what has a meaning in some syntax. None has a NUL.
inline std::vector<std::string> awkward_texts(Alphabet alphabet, std::size_t count = 300) {
  std::vector<std::string> pieces = {"a",   "n",    "0",    " ",  " ",      "\\",     "\\", "\"",
                                     "\"",  "'",    "$",    "$A", "${A}",   "$(A)",   "%h", "%41",
                                     "]]>", "&lt;", "<!--", "é",  "\u2028", "\ufeff", "😀"};
  for (const char sign : std::string("!#%&()*+,-./:;<=>?@[]^`{|}~")) pieces.emplace_back(1, sign);
  if (alphabet >= Alphabet::controls) {
    pieces.insert(pieces.end(), {"\n", "\n", "\r", "\t", "\v", "\x01", "\x1b", "\x7f", "\u0085"});
  }
  if (alphabet >= Alphabet::bytes) pieces.insert(pieces.end(), {"\x81", "\xc3", "\xff"});
  std::mt19937 random = seeded();
  std::vector<std::string> texts(count);
  for (std::string& text : texts) text = random_text(random, pieces, 0, 8);
  return texts;
}

}  // namespace odh::testing
