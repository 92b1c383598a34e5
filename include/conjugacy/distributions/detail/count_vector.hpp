// What Multinomial and DirichletMultinomial share.
#pragma once

#include <algorithm>
#include <utility>

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/distributions/detail/count_sampler.hpp"

namespace conjugacy::detail {

/// One vector of counts, dense or sparse.
template <class T>
concept CountsLike = VectorLike<T> || EigenSparse<T>;

/// Its number of labels; -1 if it is a matrix.
template <CountsLike X>
Index label_count(const X& x) {
  if constexpr (PlainRange<X>) {
    return length({}, x);
  } else {
    return x.rows() > 1 && x.cols() > 1 ? -1 : x.size();
  }
}

/// Calls `visit(label, count)` for each count that is not 0: in O(nonzeros) if x is sparse.
template <Scalar T, CountsLike X, std::invocable<Index, T> Visit>
CONJUGACY_INLINE void for_each_nonzero(const X& x, const Visit& visit) {
  const auto pass = [&](Index k, auto count) CONJUGACY_INLINE_LAMBDA {
    if (static_cast<T>(count) != 0) {
      visit(k, static_cast<T>(count));
    }
  };
  if constexpr (PlainRange<X>) {
    for (Index k = 0; const auto& count : x) {
      pass(k++, plain(count));
    }
  } else {
    for (Index outer = 0; outer < x.outerSize(); ++outer) {
      for (Eigen::InnerIterator<X> entry(x, outer); entry; ++entry) {
        pass(entry.row() + entry.col(), entry.value());
      }
    }
  }
}

/// The sum of a vector of counts: -1 if one of them is not a count, and NaN if one is NaN.
template <Scalar T, CountsLike X>
T total_of_counts(Parameter parameter, const X& x, Index size) {
  if (label_count(x) < 0) {
    fail(ErrorKind::invalid_argument, parameter, " is a matrix, but must be a vector");
  }
  require_size(parameter, label_count(x), size);
  T total = 0;
  bool valid = true;
  for_each_nonzero<T>(x, [&](Index, T count) {
    valid = valid && is_count(count);
    total += std::min(abs(count), static_cast<T>(largest_count));
  });
  return valid || is_nan(total) ? total : -1;
}

/// The weight of each label and of all after it.
template <int D, EigenDense Weights>
Vector<double, D> weights_from_each(const Weights& weights) {
  Vector<double, D> sums = weights.template cast<double>();
  for (Index k = sums.size() - 2; k >= 0; --k) {
    sums[k] += sums[k + 1];
  }
  return sums;
}

/// Shares some trials among labels, by a binomial draw for each in turn.
template <int D, EigenDense Weights, Engine G>
Vector<Count, D> draw_multinomial(Count trials, const Weights& weights, G& rng) {
  const auto sums = weights_from_each<D>(weights);
  Vector<Count, D> counts = Vector<Count, D>::Zero(weights.size());
  for (Index k = 0; k < counts.size() && trials > 0; ++k) {
    const double rest = k + 1 < counts.size() ? sums[k + 1] : 0;
    trials -= counts[k] =
        draw_binomial(trials, static_cast<double>(weights[k]) / sums[k], rest / sums[k], rng);
  }
  return counts;
}

/// The most probable counts, where `gain(label, count)` is how much one more multiplies their
/// probability, up to a common factor, and falls as the count grows. It starts from counts that are
/// no higher. Ties go to the later label, which gives the lowest vector.
template <int D, std::invocable<Index, Count> Gain>
Vector<Count, D> best_counts(Count trials, Vector<Count, D> counts, const Gain& gain) {
  using Offer = std::pair<decltype(gain(0, 0)), Index>;
  PerCoordinate<Offer, D> offers(counts.size(),
                                 [&](Index k) { return Offer{gain(k, counts[k]), k}; });
  std::make_heap(offers.begin(), offers.end());
  for (Count left = trials - counts.sum(); left > 0; --left) {
    std::pop_heap(offers.begin(), offers.end());
    auto& [best, k] = offers[counts.size() - 1];
    best = gain(k, ++counts[k]);
    std::push_heap(offers.begin(), offers.end());
  }
  return counts;
}

/// A count safely below x, as a start for `best_counts`.
template <Scalar T>
Count count_below(T x) {
  return static_cast<Count>(std::max(x * (1 - 8 * epsilon<T>)-1, T{0}));
}

}  // namespace conjugacy::detail
