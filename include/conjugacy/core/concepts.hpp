#pragma once

#include <concepts>
#include <cstdint>
#include <ranges>
#include <type_traits>

#include "conjugacy/core/scalar.hpp"

namespace conjugacy {

/// A standard uniform random bit generator. Spelled out, since <random> is slow to compile.
template <class G>
concept Engine = std::invocable<G&> && std::unsigned_integral<std::invoke_result_t<G&>> &&
                 requires { requires G::min() < G::max(); };

namespace detail {

/// Stands for every engine in the `Distribution` concept.
struct AnyEngine {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() { return 0; }
};

/// A dense Eigen matrix, array or expression. Found by its members, so that the scalar
/// distributions need not include Eigen.
template <class T>
concept EigenDense = requires(const std::remove_cvref_t<T>& m) {
  std::remove_cvref_t<T>::RowsAtCompileTime;
  m.colwise();
};

/// A sparse Eigen matrix, vector or expression.
template <class T>
concept EigenSparse = !EigenDense<T> && requires(const std::remove_cvref_t<T>& m) { m.pruned(); };

/// A range that is not an Eigen object. Eigen's vectors are ranges, but follow their own rule.
template <class T>
concept PlainRange = !EigenDense<T> && std::ranges::input_range<T>;

}  // namespace detail

/// What the batch calls need of a distribution, the library's or a user's.
template <class D>
concept Distribution =
    requires(const D& d, const typename D::value_type& x, detail::AnyEngine& rng) {
      { d.log_pdf(x) } -> std::convertible_to<typename D::scalar_type>;
      { d.sample(rng) } -> std::convertible_to<typename D::value_type>;
    };

}  // namespace conjugacy
