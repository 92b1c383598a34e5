#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

namespace conjugacy {

// Formulas call these unqualified, so that a scalar type's own overloads are found too.
using std::abs, std::atan, std::exp, std::expm1, std::floor, std::log, std::log1p, std::sqrt;

/// The signed type of sizes and positions, the same as Eigen's.
using Index = std::ptrdiff_t;

/// The type of counts.
using Count = std::int64_t;

/// A type that parameters can have.
template <class T>
concept Scalar = std::numeric_limits<T>::is_specialized && !std::numeric_limits<T>::is_integer;

/// A type that one number of the user's data can have.
template <class T>
concept Number = std::numeric_limits<std::remove_cvref_t<T>>::is_specialized;

namespace detail {
template <class T>
concept HasLog1p = requires(const T& x) {
  { log1p(x) } -> std::same_as<T>;
};
}  // namespace detail

/// log(1 + x), for a type that has none of its own. The logarithm is taken of a rounded sum, and
/// the rounding is then made good (Goldberg, 1991), in a way that leaves derivatives right.
template <Scalar T>
  requires(std::is_class_v<T> && !detail::HasLog1p<T>)
T log1p(const T& x) {
  const T sum = 1 + x;
  return sum > 0 && sum < 2 ? log(sum) + (x - (sum - 1)) / sum : log(sum);
}

/// The type that sums and single values are computed in: `Real`, but at least `double`.
template <Scalar Real>
using Wide = std::conditional_t<std::same_as<Real, float>, double, Real>;

namespace detail {

template <class... Ts>
struct WidestScalar {
  using type = void;
};
template <class T, class... Ts>
struct WidestScalar<T, Ts...> {
  using Rest = typename WidestScalar<Ts...>::type;
  using Own = std::conditional_t<Scalar<T>, T, Rest>;
  using type = std::common_type_t<Own, std::conditional_t<std::is_void_v<Rest>, Own, Rest>>;
};

/// The widest of the non-integer types given, or `double` if there is none.
template <class... Ts>
using DeducedReal = std::conditional_t<std::is_void_v<typename WidestScalar<Ts...>::type>, double,
                                       typename WidestScalar<Ts...>::type>;

// The constants of a class type, and then those of the built-in types.
template <Scalar T>
inline const T infinity = std::numeric_limits<T>::infinity();
template <Scalar T>
inline const T not_a_number = std::numeric_limits<T>::quiet_NaN();
template <Scalar T>
inline const T epsilon = std::numeric_limits<T>::epsilon();
template <Scalar T>
inline const T smallest_normal = std::numeric_limits<T>::min();
template <Scalar T>
inline const T largest = std::numeric_limits<T>::max();
template <Scalar T>
inline const T two_pi = 8 * atan(T{1});
template <Scalar T>
inline const T log_two = log(T{2});
template <Scalar T>
inline const T half_log_two_pi = log(8 * atan(T{1})) / 2;

template <Scalar T>
  requires std::floating_point<T>
inline constexpr T infinity<T> = std::numeric_limits<T>::infinity();
template <Scalar T>
  requires std::floating_point<T>
inline constexpr T not_a_number<T> = std::numeric_limits<T>::quiet_NaN();
template <Scalar T>
  requires std::floating_point<T>
inline constexpr T epsilon<T> = std::numeric_limits<T>::epsilon();
template <Scalar T>
  requires std::floating_point<T>
inline constexpr T smallest_normal<T> = std::numeric_limits<T>::min();
template <Scalar T>
  requires std::floating_point<T>
inline constexpr T largest<T> = std::numeric_limits<T>::max();
template <Scalar T>
  requires std::floating_point<T>
inline constexpr T two_pi<T> = 2 * std::numbers::pi_v<T>;
template <Scalar T>
  requires std::floating_point<T>
inline constexpr T log_two<T> = std::numbers::ln2_v<T>;
template <Scalar T>
  requires std::floating_point<T>
inline constexpr T half_log_two_pi<T> = static_cast<T>(0.918938533204672741780329736405617640L);

template <Scalar T>
constexpr bool is_nan(T x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

template <Scalar T>
bool is_finite(T x) {
  return abs(x) <= largest<T>;
}

/// Whether x is positive, finite and has all its digits.
template <Scalar T>
constexpr bool is_positive_normal(T x) {
  return x >= smallest_normal<T> && x <= largest<T>;
}

/// Rounds a result from the working precision to the user's.
template <Number To, Number From>
constexpr To narrow(From x) {
  return static_cast<To>(x);
}

/// Converts a parameter to the working precision.
template <Scalar Real>
constexpr Wide<Real> widen(Real x) {
  return static_cast<Wide<Real>>(x);
}

/// Rounds a positive result without letting it underflow to 0.
template <Scalar To, Scalar From>
To narrow_positive(From x) {
  const auto rounded = static_cast<To>(x);
  return rounded == 0 ? std::numeric_limits<To>::denorm_min() : rounded;
}

/// The log density of a point that is not in the support.
template <Scalar T>
constexpr T outside_support(T x) {
  return is_nan(x) ? x : -infinity<T>;
}

/// How far from 1 a sum of `size` probabilities may be: the rounding of a `float` computation.
inline double simplex_tolerance(Index size) {
  return 4 * widen(epsilon<float>) * (1 + sqrt(static_cast<double>(size)));
}

}  // namespace detail
}  // namespace conjugacy
