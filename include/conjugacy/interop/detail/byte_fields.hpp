// Turns the `fields()` of a value into bytes, and back, between copies of one program.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

#include "conjugacy/core/concepts.hpp"
#include "conjugacy/core/fields.hpp"

namespace conjugacy::detail {

template <class T>
void pack(const T& x, std::vector<std::byte>& bytes) {
  if constexpr (HasFields<T>) {
    for_each_field(x, [&](const auto& each) { pack(each.value, bytes); });
  } else if constexpr (EigenDense<T>) {
    pack(Index{x.rows()}, bytes);
    pack(Index{x.cols()}, bytes);
    for (Index k = 0; k < x.size(); ++k) {
      pack(x.data()[k], bytes);
    }
  } else {
    static_assert(std::is_trivially_copyable_v<T>, "to be sent, a type lists its fields()");
    bytes.resize(bytes.size() + sizeof x);
    std::memcpy(&bytes[bytes.size() - sizeof x], &x, sizeof x);
  }
}

/// Reads what `pack` wrote, and moves `bytes` past it.
template <class T>
T unpack(const std::byte*& bytes) {
  if constexpr (HasFields<T>) {
    return read_fields<T>([&]<class F>() { return unpack<typename F::type>(bytes); });
  } else {
    T x{};
    if constexpr (EigenDense<T>) {
      const auto rows = unpack<Index>(bytes);
      x.resize(rows, unpack<Index>(bytes));
      for (Index k = 0; k < x.size(); ++k) {
        x.data()[k] = unpack<typename T::Scalar>(bytes);
      }
    } else {
      std::memcpy(&x, bytes, sizeof x);
      bytes += sizeof x;
    }
    return x;
  }
}

}  // namespace conjugacy::detail
