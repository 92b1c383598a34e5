#pragma once

#include "conjugacy/core/scalar.hpp"

// Tags say which of two conventions a number follows.

namespace conjugacy {

/// A spread given as a variance.
template <Number T = double>
struct Variance {
  T value;
};
template <Number T>
Variance(T) -> Variance<T>;

/// A spread given as a standard deviation.
template <Number T = double>
struct StdDev {
  T value;
};
template <Number T>
StdDev(T) -> StdDev<T>;

/// A gamma distribution's rate: the mean is shape / rate.
template <Number T = double>
struct Rate {
  T value;
};
template <Number T>
Rate(T) -> Rate<T>;

/// A gamma distribution's scale: the mean is shape * scale.
template <Number T = double>
struct Scale {
  T value;
};
template <Number T>
Scale(T) -> Scale<T>;

}  // namespace conjugacy
