#pragma once

#include "native/launcher/system.h"

namespace odh::sandbox {

/// Builds one line of text without allocating. What does not fit is dropped.
class Line {
 public:
  Line& operator<<(const char* text) {
    for (; *text != '\0'; ++text) put(*text);
    return *this;
  }

  Line& operator<<(unsigned long number) {
    if (number >= 10) *this << number / 10;
    put(static_cast<char>('0' + number % 10));
    return *this;
  }

  /// Returns what the system call does.
  long write_to(long fd) {
    text_[size_] = '\n';
    return sys(SYS_write, fd, text_, size_ + 1);
  }

 private:
  /// A file's name may hold line breaks and terminal escapes.
  void put(char letter) {
    const bool control = static_cast<unsigned char>(letter) < ' ' || letter == '\x7f';
    if (size_ + 1 < sizeof text_) text_[size_++] = control ? '?' : letter;
  }

  unsigned long size_ = 0;
  char text_[1024];
};

}  // namespace odh::sandbox
