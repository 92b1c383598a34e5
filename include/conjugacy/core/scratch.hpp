#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "conjugacy/core/scalar.hpp"

namespace conjugacy::detail {

inline constexpr std::size_t cache_line = 64;

/// Uninitialised working memory that starts on a cache line. It is on the stack up to `Capacity`
/// elements, and on the heap beyond.
template <class T, Index Capacity>
class Scratch {
 public:
  explicit Scratch(Index size) {
    if (size > Capacity) [[unlikely]] {
      const auto count = static_cast<std::size_t>(size) + cache_line;
      heap_.reset(new T[count]);
      void* start = heap_.get();
      std::size_t space = count * sizeof(T);
      const bool movable = std::is_arithmetic_v<T> && std::align(cache_line, 1, start, space);
      data_ = movable ? static_cast<T*>(start) : heap_.get();
    }
  }
  Scratch(const Scratch&) = delete;
  Scratch(Scratch&&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  Scratch& operator=(Scratch&&) = delete;
  ~Scratch() = default;

  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  T& operator[](Index i) { return data_[i]; }

 private:
  alignas(cache_line) std::array<T, static_cast<std::size_t>(Capacity)> local_;
  std::unique_ptr<T[]> heap_;  // NOLINT(*-avoid-c-arrays): a vector would zero it
  T* data_ = local_.data();
};

/// Capacity for one vector of size D. A dynamic size stays off the heap up to 64, with room for a
/// response.
template <int D>
inline constexpr Index vector_capacity = D > 0 ? D : 65;

}  // namespace conjugacy::detail
