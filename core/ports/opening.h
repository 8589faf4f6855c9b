#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What a client's first bytes say about the cookies that may follow. Pure.
namespace odh::ports {

/// Tells HTTP/1 from other protocols by the first line, which holds no cookie and so need not be
/// held back while it is incomplete.
class FirstLine {
 public:
  enum class Kind : std::uint8_t { unknown, http, other };

  /// Takes the bytes that follow those given before. Give no more once it is known.
  Kind judge(std::string_view more);

  /// Of the calls that returned `unknown`, less empty lines. Throws Failure if it was too long.
  std::string so_far() const;

 private:
  std::string line_;
  bool cut_ = false;
};

/// A name under localhost for which a browser has none of odh's cookies.
inline constexpr std::string_view kTlsName = "app.localhost";
inline constexpr char kTlsHandshake = 0x16;

/// Whether the body of a TLS connection's first record names a server that is not one of odh's.
bool names_foreign_server(std::string_view record);

}  // namespace odh::ports
