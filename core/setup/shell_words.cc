#include "setup/shell_words.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace odh::setup {
namespace {

class Reader {
 public:
  explicit Reader(std::string_view script) : script_(script) {}

  std::vector<Strings> read() {
    for (; at_ < script_.size(); ++at_) {
      const char c = script_[at_];
      if (c == '\\' && quote_ != '\'' && at_ + 1 < script_.size()) {
        if (script_[++at_] != '\n') word() += script_[at_];
      } else if (quote_ == 0 ? c == '\'' || c == '"' : c == quote_) {
        quote_ = quote_ == 0 ? c : '\0';
        word();
      } else if (quote_ == '"' && script_.substr(at_).starts_with("$(")) {
        nested_.push_back(std::exchange(quote_, '\0'));
        ++at_;
        end_command();
      } else if (quote_ != 0 || !separate(c)) {
        word() += c;
      }
    }
    return std::move(commands_);
  }

 private:
  enum class Next : std::uint8_t { argument, file, marker };

  /// False if `c` is part of a word.
  bool separate(char c) {
    if (c == '#' && word_ == nullptr) {
      at_ = std::min(script_.find('\n', at_), script_.size()) - 1;
    } else if (c == '<' || c == '>') {
      const std::size_t end = std::min(script_.find_first_not_of("<>&|-", at_), script_.size());
      const std::string_view sign = script_.substr(at_, end - at_);
      next_ = sign == "<<" || sign == "<<-" ? Next::marker : Next::file;
      at_ = end - 1;
      word_ = nullptr;
    } else if (c == ' ' || c == '\t') {
      word_ = nullptr;
    } else if (std::string_view(";&|()`\n").find(c) != std::string_view::npos) {
      end_command();
      if (c == '(') nested_.push_back('\0');
      if (c == ')' && !nested_.empty()) quote_ = nested_.back(), nested_.pop_back();
      if (c == '\n') skip_documents();
    } else {
      return false;
    }
    return true;
  }

  /// One that never ends is none, as in $((1 << 2)).
  void skip_documents() {
    constexpr int kMostUnended = 20;
    for (const std::string& marker : std::exchange(markers_, {})) {
      for (std::size_t start = at_ + 1; unended_ < kMostUnended;) {
        const std::size_t end = std::min(script_.find('\n', start), script_.size());
        if (trim(script_.substr(start, end - start)) == marker) at_ = end;
        unended_ += at_ != end && end == script_.size() ? 1 : 0;
        if (at_ == end || end == script_.size()) break;
        start = end + 1;
      }
      if (at_ == script_.size()) return;
    }
  }

  void end_command() {
    word_ = nullptr;
    next_ = Next::argument;
    commands_.emplace_back();
  }

  std::string& word() {
    if (word_ != nullptr) return *word_;
    const Next kind = std::exchange(next_, Next::argument);
    Strings& list = kind == Next::argument ? commands_.back()
                    : kind == Next::file   ? files_
                                           : markers_;
    return *(word_ = &list.emplace_back());
  }

  std::string_view script_;
  std::size_t at_ = 0;
  char quote_ = 0;
  std::string nested_;  ///< For each open parenthesis, the quote that it interrupts.
  std::string* word_ = nullptr;
  Next next_ = Next::argument;
  std::vector<Strings> commands_ = std::vector<Strings>(1);
  Strings files_, markers_;
  int unended_ = 0;
};

}  // namespace

std::vector<Strings> shell_words(std::string_view script) {
  return Reader(script).read();
}

}  // namespace odh::setup
