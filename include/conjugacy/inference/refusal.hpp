#pragma once

#include <cstdint>
#include <stdexcept>

#include "conjugacy/core/error.hpp"

namespace conjugacy {
namespace detail {

/// The error for statistics whose digits have cancelled. A `Belief` tells it from a user's own.
struct LostDigits : std::domain_error {
  using std::domain_error::domain_error;
};

}  // namespace detail

namespace protocol {

/// Why statistics cannot be changed or read. It is returned, not thrown, so that the caller can
/// name the observation's index, or carry on.
struct Refusal {
  enum class Kind : std::uint8_t {
    none,
    digits,  // too few would be left
    // Outside the support, which a score takes as a density of 0.
    value,
    part,
    label,
    not_one_hot,
    // Errors even in a score.
    known_part,
    size,
    matrix,
    parts,
    absent,  // it was never added
    overflow
  };
  Kind kind = Kind::none;
  double found = 0;  // the bad value, or the wrong size
  const char* rule = "";
  Index detail = -1;  // the entry of a vector, or the right size

  /// A value, or an entry of one, that is not what `rule` says it must be.
  template <Number T>
  static Refusal of_value(T x, const char* rule, Index entry = -1) {
    return {Kind::value, static_cast<double>(x), rule, entry};
  }
  /// A part of an observation. `part` is its name, followed by its rule.
  template <Number T>
  static Refusal of_part(T x, const char* part, Kind kind = Kind::part) {
    return {kind, static_cast<double>(x), part};
  }
  /// A vector of the wrong size.
  static Refusal of_size(Index size, Index expected) {
    return {Kind::size, static_cast<double>(size), "", expected};
  }

  /// Whether anything is refused.
  explicit operator bool() const { return kind != Kind::none; }

  /// Reports the error, if there is one.
  CONJUGACY_INLINE void raise_if_any(detail::Parameter subject) const {
    if (kind != Kind::none) [[unlikely]] {
      raise(subject);
    }
  }

  /// What an observation outside the support scores. Any other refusal is an error.
  template <Scalar T>
  [[nodiscard]] T score(detail::Parameter subject) const {
    if (kind > Kind::not_one_hot) {
      raise(subject);
    }
    return detail::outside_support(static_cast<T>(found));
  }

 private:
  [[noreturn]] CONJUGACY_COLD void raise(detail::Parameter subject) const {
    using detail::fail;
    constexpr ErrorKind domain = ErrorKind::domain_error;
    switch (kind) {
      case Kind::value:
        if (detail >= 0) {
          fail(domain, subject, " has ", found, " at entry ", detail, ", but each must be ", rule);
        }
        fail(domain, subject, " is ", found, ", but must be ", rule);
      case Kind::label:
        fail(domain, subject, " is ", found, ", but must be a label from 0 to ", detail - 1);
      case Kind::not_one_hot:
        fail(domain, subject, " must be one-hot: a single 1 among 0s");
      case Kind::size:
        fail(ErrorKind::invalid_argument, subject, " has size ", static_cast<Index>(found),
             ", but must have size ", detail);
      case Kind::matrix:
        fail(ErrorKind::invalid_argument, subject, " is a ", found, " by ", detail,
             " matrix, but must be a vector");
      case Kind::parts:
        fail(ErrorKind::invalid_argument, subject, " has a y of size ", detail,
             ", but an H or R with ", found, " rows or columns for it");
      case Kind::absent:
        fail(domain, subject, " is refused: what is removed would be more than was added");
      case Kind::overflow:
        fail(domain, subject, " is too large: the statistics would overflow");
      case Kind::digits:
        fail<detail::LostDigits>(
            domain, subject,
            " is refused: fewer than 6 right digits are left, because what is removed is so much "
            "larger than what remains. A Window keeps its observations, and has no such limit");
      default:
        fail(domain, subject, " has ", found, " as ", rule);
    }
  }
};

}  // namespace protocol

namespace detail {
using protocol::Refusal;
using Fault = Refusal::Kind;
}  // namespace detail
}  // namespace conjugacy
