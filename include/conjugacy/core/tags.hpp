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

/// A number of trials.
template <Number T = Count>
struct Trials {
  T value;
};
template <Number T>
Trials(T) -> Trials<T>;

/// The time, area or population over which events were counted.
template <Number T = double>
struct Exposure {
  T value;
};
template <Number T>
Exposure(T) -> Exposure<T>;

/// A time that passed with no event yet.
template <Number T = double>
struct Censored {
  T value;
};
template <Number T>
Censored(T) -> Censored<T>;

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
