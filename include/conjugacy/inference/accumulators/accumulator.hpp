#pragma once

#include "conjugacy/batch/input.hpp"
#include "conjugacy/core/per_coordinate.hpp"
#include "conjugacy/inference/accumulators/saved.hpp"
#include "conjugacy/math/compensated.hpp"

// What the library's statistics share. Each supplies `try_add(x, weight)`, `try_merge(other, sign)`
// and `multiply(factor)`. A negative weight or sign removes, and a refusal changes nothing.

namespace conjugacy::detail {

/// Why an update cannot be made. It is returned, not thrown, so that callers can name the index.
struct Refusal {
  enum class Kind : std::uint8_t {
    none,
    value,
    label,
    not_one_hot,
    size,
    matrix,
    absent,
    overflow,
    other,
    parts
  };
  Kind kind = Kind::none;
  double found = 0;  // the bad value, or the wrong size
  const char* rule = "";
  Index detail = -1;  // the entry of a vector, or the right size

  template <Number T>
  static Refusal of_value(T x, const char* rule, Index entry = -1) {
    return {Kind::value, static_cast<double>(x), rule, entry};
  }
  /// `part` is the part's name, followed by its rule.
  template <Number T>
  static Refusal of_part(T x, const char* part) {
    return {Kind::other, static_cast<double>(x), part};
  }
  static Refusal of_size(Index size, Index expected) {
    return {Kind::size, static_cast<double>(size), "", expected};
  }

  explicit operator bool() const { return kind != Kind::none; }

  CONJUGACY_INLINE void raise_if_any(Parameter subject) const {
    if (kind != Kind::none) [[unlikely]] {
      raise(subject);
    }
  }

  /// What a refused observation scores. A wrong size is an error all the same, and so is anything
  /// that has first to be removed.
  template <Scalar T, bool Removed>
  [[nodiscard]] T score(Parameter subject) const {
    if (Removed || kind == Kind::size || kind == Kind::matrix || kind == Kind::parts) {
      raise(subject);
    }
    return outside_support(static_cast<T>(found));
  }

 private:
  [[noreturn]] CONJUGACY_COLD void raise(Parameter subject) const {
    if (kind == Kind::matrix) {
      fail(ErrorKind::invalid_argument, subject, " is a ", found, " by ", detail,
           " matrix, but must be a vector");
    }
    if (kind == Kind::parts) {
      fail(ErrorKind::invalid_argument, subject, " has a y of size ", detail,
           ", but an H or R with ", found, " rows or columns for it");
    }
    if (kind == Kind::size) {
      require_size(subject, static_cast<Index>(found), detail);
    }
    if (kind == Kind::label) {
      fail(ErrorKind::domain_error, subject, " is ", found, ", but must be a label from 0 to ",
           detail - 1);
    }
    if (kind == Kind::other) {
      fail(ErrorKind::domain_error, subject, " has ", found, " as ", rule);
    }
    if (kind == Kind::not_one_hot) {
      fail(ErrorKind::domain_error, subject, " must be one-hot: a single 1 among 0s");
    }
    if (kind == Kind::value && detail >= 0) {
      fail(ErrorKind::domain_error, subject, " has ", found, " at entry ", detail,
           ", but each must be ", rule);
    }
    if (kind == Kind::value) {
      fail(ErrorKind::domain_error, subject, " is ", found, ", but must be ", rule);
    }
    fail(ErrorKind::domain_error, subject,
         kind == Kind::absent ? " cannot be removed: that is more than was added"
                              : " is too large: the statistics would overflow");
  }
};

/// A removal may exceed what is there by this share of itself: weights that have been scaled and
/// summed in another order do not agree to the last digit.
inline constexpr double removal_slack = 0x1p-40;

/// A total weight after a change, or why there is none. What is left by rounding alone becomes 0.
template <Scalar T>
CONJUGACY_INLINE Refusal::Kind change_weight(Compensated<T>& total, const Compensated<T>& change) {
  total += change;
  if (change.high >= 0) {
    return is_finite(total.high) ? Refusal::Kind::none : Refusal::Kind::overflow;
  }
  if (total.high < removal_slack * change.high) {
    return Refusal::Kind::absent;
  }
  total = total.high <= -8 * epsilon<T> * change.high ? Compensated<T>{} : total;
  return Refusal::Kind::none;
}

/// Whether that change would be refused.
template <Scalar T>
CONJUGACY_INLINE Refusal check_weight(Compensated<T> total, const Compensated<T>& change) {
  return {change_weight(total, change)};
}

/// A total weight less 1; NaN if that would be refused.
template <Scalar T>
CONJUGACY_INLINE T less_one(Compensated<T> total) {
  return change_weight(total, {-1}) == Refusal::Kind::none ? total.value() : not_a_number<T>;
}

/// That result, unless it is a refusal.
template <Scalar T>
CONJUGACY_INLINE T remaining(Parameter subject, T weight) {
  Refusal{is_nan(weight) ? Refusal::Kind::absent : Refusal::Kind::none}.raise_if_any(subject);
  return weight;
}

template <Scalar T>
Compensated<T> scaled(const Compensated<T>& x, T factor) {
  return Compensated<T>{} + x * Compensated<T>{factor};
}

/// Reads an observation into `numbers`, unless its size is wrong.
template <VectorLike X, Scalar T>
CONJUGACY_INLINE Refusal read_observation(const X& x, Index size, T* numbers) {
  constexpr Parameter observation{"Statistics", "the observation"};
  if constexpr (EigenDense<X>) {
    if (x.rows() > 1 && x.cols() > 1) {
      return {Refusal::Kind::matrix, static_cast<double>(x.rows()), "", x.cols()};
    }
  }
  if (const Index found = length(observation, x); found != size) {
    return Refusal::of_size(found, size);
  }
  read_vector(observation, x, size, numbers);
  return {};
}

/// Reads a number, or a vector of them, each of which must pass `is_valid`. A NaN is reported ahead
/// of any other fault.
template <Shape S, class X, Scalar T, std::predicate<T> Valid>
CONJUGACY_INLINE Refusal read_checked(const X& x, Index size, T* numbers, const Valid& is_valid,
                                      const char* rule) {
  if constexpr (NumberLike<X>) {
    if (size != 1) {
      return Refusal::of_size(1, size);
    }
    numbers[0] = static_cast<T>(plain(x));
  } else if (const Refusal refusal = read_observation(x, size, numbers)) {
    return refusal;
  }
  for (Index j = 0; j < size; ++j) {
    if (!is_valid(numbers[j])) [[unlikely]] {
      const Index nan = std::find_if(numbers, numbers + size, is_nan<T>) - numbers;
      j = nan < size ? nan : j;
      return Refusal::of_value(numbers[j], rule, S == Shape::scalar ? -1 : j);
    }
  }
  return {};
}

/// The checked operations, worded once. `Entry` is what a braced observation is read as.
template <class Self, Scalar T, class Entry>
class Accumulator {
 public:
  using entry_type = Entry;

  /// Counts an observation `weight` times. The weight is finite and not negative.
  template <class X = Entry>
  void add(const X& x, T weight = 1) {
    self().try_add(x, checked(weight)).raise_if_any({Self::owner, "the observation"});
  }

  /// Undoes `add`.
  template <class X = Entry>
  void remove(const X& x, T weight = 1) {
    self().try_add(x, -checked(weight)).raise_if_any({Self::owner, "the observation"});
  }

  /// Adds the observations of other statistics.
  Self& operator+=(const Self& other) { return merge(other, 1); }
  /// Undoes `+=`.
  Self& operator-=(const Self& other) { return merge(other, -1); }

  /// Multiplies every weight by a factor that is finite and not negative.
  void scale(T factor) {
    require_non_negative({Self::owner, "the factor"}, factor);
    require(is_finite(self().magnitude() * factor), {Self::owner, "the factor"}, factor,
            "small enough for the statistics not to overflow");
    self().multiply(factor);
  }

 protected:
  Accumulator() = default;

 private:
  Self& self() { return static_cast<Self&>(*this); }
  static T checked(T weight) { return require_non_negative({Self::owner, "the weight"}, weight); }

  Self& merge(const Self& other, T sign) {
    const Refusal refusal =
        &other == this ? self().try_merge(Self(other), sign) : self().try_merge(other, sign);
    refusal.raise_if_any({Self::owner, "the other statistics"});
    return self();
  }
};

}  // namespace conjugacy::detail
