// C++ views of types.h, for either side of the ABI.
#pragma once

#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "types.h"

namespace odh::sdk {

using Strings = std::vector<std::string>;

constexpr std::string_view view(odh_str text) {
  return {text.data, static_cast<std::size_t>(text.size)};
}

constexpr odh_str borrow(std::string_view text) {
  return {text.data(), text.size()};
}

inline Strings copy(odh_str_list list) {
  Strings strings;
  strings.reserve(list.count);
  for (std::uint64_t i = 0; i < list.count; ++i) strings.emplace_back(view(list.items[i]));
  return strings;
}

inline void write(const odh_sink* sink, std::string_view text) {
  sink->write(sink->context, borrow(text));
}

inline void write_each(const odh_sink* sink, const Strings& items) {
  for (const std::string& item : items) write(sink, item);
}

/// Lends strings as an odh_str_list. They must outlive it.
class BorrowedList {
 public:
  explicit BorrowedList(const Strings& strings) {
    items_.reserve(strings.size());
    for (const std::string& text : strings) items_.push_back(borrow(text));
  }
  odh_str_list get() const { return {items_.data(), items_.size()}; }

 private:
  std::vector<odh_str> items_;
};

/// A sink that gathers a text (std::string) or a list (Strings).
template <class Value>
class Collector {
 public:
  Collector() = default;
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;

  const odh_sink* sink() { return &sink_; }

  /// Throws if a write was lost, since that could not be reported across the ABI.
  Value take() {
    if (lost_) std::rethrow_exception(lost_);
    return std::move(value_);
  }

 private:
  static void add(std::string& text, std::string_view part) { text += part; }
  static void add(Strings& list, std::string_view item) { list.emplace_back(item); }

  static void receive(void* context, odh_str value) noexcept {
    auto* self = static_cast<Collector*>(context);
    try {
      add(self->value_, view(value));
    } catch (...) {
      self->lost_ = std::current_exception();
    }
  }

  Value value_;
  std::exception_ptr lost_;
  odh_sink sink_{this, receive};
};

/// The callee's edge of the ABI: runs `body`, and turns an exception into a status and a message.
int32_t to_status(const odh_sink* error, const auto& body) noexcept {
  try {
    body();
    return ODH_OK;
  } catch (const std::exception& failure) {
    write(error, failure.what());
  } catch (...) {
    write(error, "an exception of an unknown type");
  }
  return ODH_FAILED;
}

/// The caller's edge of the ABI: runs `call(error_sink)`, and throws if its status is a failure.
void throw_on_failure(const auto& call) {
  Collector<std::string> error;
  if (call(error.sink()) != ODH_OK) throw std::runtime_error(error.take());
}

}  // namespace odh::sdk
