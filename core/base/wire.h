#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.h"

// The binary encoding between odh's own programs, which always come from the same build.
// Unlike JSON it carries any bytes in a path or an argument. A struct takes part by having
// `void fields(auto& visit) { visit(a, b); }`.
namespace odh::wire {

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

struct Writer {
  std::string bytes;

  void operator()(const auto&... values) { (put(values), ...); }

  template <class T>
  void put(const T& value) {
    if constexpr (Scalar<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      put(static_cast<std::uint32_t>(value.size()));
      bytes += value;
    } else if constexpr (requires { value.size(); }) {
      put(static_cast<std::uint32_t>(value.size()));
      for (const auto& item : value) put(item);
    } else {
      const_cast<T&>(value).fields(*this);
    }
  }
};

struct Reader {
  std::string_view bytes;

  void operator()(auto&... values) { (get(values), ...); }

  std::string_view take(std::size_t size) {
    if (size > bytes.size()) throw Error("a message between odh's programs was cut short");
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return taken;
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = take(1)[0] != 0;  // Copying any byte but 0 or 1 would be undefined.
    } else if constexpr (Scalar<T>) {
      take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (requires { value.size(); }) {
      std::uint32_t size = 0;
      get(size);
      if constexpr (std::is_same_v<T, std::string>) {
        value = take(size);
      } else {
        while (value.size() < size) get(value.emplace_back());
      }
    } else {
      value.fields(*this);
    }
  }
};

template <class T>
std::string encode(const T& value) {
  Writer writer;
  writer.put(value);
  return std::move(writer.bytes);
}

template <class T>
T decode(std::string_view bytes) {
  T value{};
  Reader{bytes}.get(value);
  return value;
}

}  // namespace odh::wire
