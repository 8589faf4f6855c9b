// A client's first bytes at a forwarded port: a line, or a TLS greeting.
#include "ports/opening.h"
#include "target.h"

namespace odh::fuzz {
namespace {

using ports::FirstLine;

FirstLine::Kind kind_of(std::string_view input, std::size_t step) {
  FirstLine line;
  for (std::size_t at = 0; at < input.size(); at += step) {
    const FirstLine::Kind kind = line.judge(input.substr(at, step));
    if (kind != FirstLine::Kind::unknown) return kind;
  }
  return FirstLine::Kind::unknown;
}

void check_first_line(std::string_view input) {
  expect(kind_of(input, 1) == kind_of(input, input.size()), "it does not matter how bytes arrive");
}

void check_greeting(std::string_view input) {
  const bool is_foreign = ports::names_foreign_server(input);
  expect(!is_foreign || ports::names_foreign_server(std::string(input) + "more"),
         "what follows a greeting is no part of it");
}

const Format kFormats[] = {
    {"proxy", 'l', check_first_line},
    {"binary", 't', check_greeting},
};

}  // namespace
}  // namespace odh::fuzz
