// Which of several independent variables is the largest, and what choosing wrongly costs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <numeric>
#include <ranges>
#include <vector>

#include "conjugacy/calculus/detail/sweep.hpp"
#include "conjugacy/calculus/expectation.hpp"

namespace conjugacy {

namespace detail {

inline constexpr int first_depth = 38;
inline constexpr int depth_for_many = 70;
inline constexpr int deepest = tail_depths.back();

/// The depth at which the tails left out cannot reach the eleventh digit of a probability.
template <Scalar T>
T depth_for(T probability, T most) {
  return std::min(28 - log(probability), most);
}

/// Adds each variable's share of one panel to `chances`: its density times every other's cdf.
template <Scalar T, std::invocable<std::size_t, std::size_t> Density,
          std::invocable<std::size_t, std::size_t> Below>
void add_chances(Vector<T>& chances, const Density& density, const Below& below) {
  const auto size = static_cast<std::size_t>(chances.size());
  std::vector<typename PanelRule<T>::Samples> shares(size);
  std::vector<T> cdfs(size);
  for (std::size_t i = 0; i < PanelRule<T>::nodes; ++i) {
    T others = 1;
    for (std::size_t k = 0; k < size; ++k) {
      shares[k][i] = density(k, i) * others;
      others *= cdfs[k] = below(k, i);
    }
    others = 1;
    for (std::size_t k = size; k-- > 0; others *= cdfs[k]) {
      shares[k][i] *= others;
    }
  }
  for (std::size_t k = 0; k < size; ++k) {
    chances.data()[k] += PanelRule<T>::get().integral(shares[k]);
  }
}

/// The chance that each line is the largest. The first `wanted` get their relative accuracy.
template <Scalar T>
Vector<T> chances_on_lines(const char* owner, const std::vector<Line<T>>& lines, Index wanted) {
  const T most = lines.size() > 2 ? depth_for_many : deepest;
  T depth = first_depth;
  for (int pieces = 1; pieces <= 64;) {
    const Sweep<T> sweep(owner, lines, depth, Sweep<T>::Cover::overlap, pieces);
    Vector<T> chances = Vector<T>::Zero(std::ssize(lines));
    for (std::size_t p = 0; p < sweep.panels(); ++p) {
      add_chances(
          chances, [&](std::size_t k, std::size_t i) { return sweep.density(p, k, i); },
          [&](std::size_t k, std::size_t i) { return sweep.tail(p, k, i, true); });
    }
    if (const T needed = depth_for(chances.head(wanted).minCoeff(), most); needed > depth) {
      depth = std::min({needed + 2, 4 * depth, most});
    } else if (abs(chances.sum() - 1) < T{1e-11}) {
      return chances / chances.sum();
    } else {  // the largest of very many is narrower than any of them
      pieces *= 2;
    }
  }
  fail(ErrorKind::domain_error, owner, ": the quadrature does not converge");
}

/// The integral of P(a <= x) P(b > x), which has no term to cancel another.
template <Scalar T>
T loss_on_lines(const std::vector<Line<T>>& lines) {
  for (T depth = first_depth;; depth = std::min<T>(2 * depth, deepest)) {
    const Sweep<T> sweep("expected_loss", lines, depth, Sweep<T>::Cover::all);
    T loss = 0;
    T outermost = 0;
    for (std::size_t p = 0; p < sweep.panels(); ++p) {
      auto terms = sweep.stretch(p);
      for (std::size_t i = 0; i < PanelRule<T>::nodes; ++i) {
        terms[i] *= sweep.tail(p, 0, i, true) * sweep.tail(p, 1, i, false);
      }
      loss += PanelRule<T>::get().integral(terms);
      outermost +=
          (p == 0 ? terms[2] : 0) + (p + 1 == sweep.panels() ? terms[PanelRule<T>::nodes - 3] : 0);
    }
    const T spread =
        std::max(lines[0].stretch(0) * lines[0].width, lines[1].stretch(0) * lines[1].width);
    const bool tails_are_gone = outermost <= T{1e-12} * loss + smallest_normal<T>;
    if (tails_are_gone && depth_for<T>(loss / spread, deepest) <= depth) {
      return loss;
    }
    if (depth == deepest) {
      if (outermost > T{1e-250} * spread) {
        diverges("expected_loss");
      }
      return loss;
    }
  }
}

/// A tie is shared equally, which is what adding a uniform variate to each count would do.
template <Scalar T>
Vector<T> chances_of_counts(const std::vector<Masses<T>>& tables) {
  const auto& places = PanelRule<T>::get().places();
  const Count first = std::ranges::max(tables | std::views::transform(&Masses<T>::first));
  const Count end = std::ranges::max(tables | std::views::transform(&Masses<T>::end));
  const std::size_t pieces = tables.size() / 32 + 1;  // the rule is exact up to 40 factors
  std::vector<T> below;
  for (const Masses<T>& table : tables) {
    below.push_back(table.mass.head(std::min<Index>(first - table.first, table.mass.size())).sum());
  }
  Vector<T> chances = Vector<T>::Zero(std::ssize(tables));
  for (Count x = first; x < end; ++x) {
    const auto step = [&](std::size_t k, std::size_t /*node*/ = 0) {
      return tables[k].at(x) / static_cast<T>(pieces);
    };
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      add_chances(chances, step,
                  [&](std::size_t k, std::size_t i) { return below[k] + step(k) * places[i]; });
      for (std::size_t k = 0; k < tables.size(); ++k) {
        below[k] += step(k);
      }
    }
  }
  return chances / chances.sum();
}

/// The sum over a's values x of its mass times P(b < x), or times E[max(x - b, 0)].
template <Scalar T>
T excess_of_counts(const Masses<T>& a, const Masses<T>& b, bool by_distance) {
  T below = 0;
  T shortfall = 0;
  for (Count y = b.first; y < std::min(b.end(), a.first); ++y) {
    below += b.at(y);
    shortfall += b.at(y) * static_cast<T>(a.first - y);
  }
  Compensated<T> total;
  for (Count x = a.first; x < a.end(); ++x) {
    total += a.at(x) * (by_distance ? shortfall : below);
    below += b.at(x);
    shortfall += below;
  }
  return total.value();
}

/// The same, with tails followed only as far as the size of the result needs.
template <Scalar T, Discrete A, Discrete B>
T excess_of_counts(const char* owner, const A& a, const B& b, bool by_distance) {
  for (T depth = first_depth;;) {
    const Masses<T> first(owner, a, depth);
    const Masses<T> second(owner, b, depth);
    const T excess = excess_of_counts(first, second, by_distance);
    const Count span = by_distance ? std::max<Count>(first.end() - second.first, 1) : 1;
    const T needed = depth_for<T>(excess / static_cast<T>(span), deepest);
    if (needed <= depth) {
      return excess;
    }
    depth = std::min<T>({needed + 2, 4 * depth, deepest});
  }
}

/// The weighted sum of `f(component)`.
template <Scalar T, Mixed D, std::invocable<const typename D::component_type&> F>
T over_components(const D& d, const F& f) {
  T total = 0;
  d.for_each_component([&](T weight, const auto& component) { total += weight * f(component); });
  return total;
}

template <Distribution A, Distribution B>
using CommonReal = std::common_type_t<typename A::scalar_type, typename B::scalar_type>;

template <class A, class B>
concept OnLines = HasLine<A> && HasLine<B> &&
                  std::same_as<Wide<typename A::scalar_type>, Wide<typename B::scalar_type>>;

}  // namespace detail

/// P(A > B), for independent A and B. A tie does not count.
template <detail::Integrable A, detail::Integrable B>
[[nodiscard]] detail::CommonReal<A, B> probability_greater(const A& a, const B& b) {
  using Real = detail::CommonReal<A, B>;
  using T = Wide<Real>;
  constexpr const char* owner = "probability_greater";
  if constexpr (detail::OnLines<A, B>) {
    if (const std::vector lines{a.line(), b.line()}; lines[0].axis == lines[1].axis) {
      return detail::narrow<Real>(detail::chances_on_lines(owner, lines, 1)[0]);
    }
  }
  const auto probability = [](T p) { return detail::narrow<Real>(std::min(p, T{1})); };
  if constexpr (detail::Mixed<A>) {
    return probability(
        detail::over_components<T>(a, [&](const auto& c) { return probability_greater(c, b); }));
  } else if constexpr (detail::Mixed<B>) {
    return probability(
        detail::over_components<T>(b, [&](const auto& c) { return probability_greater(a, c); }));
  } else if constexpr (detail::Discrete<A> && detail::Discrete<B>) {
    return probability(detail::excess_of_counts<T>(owner, a, b, false));
  } else if constexpr (detail::Discrete<A>) {
    return probability(expectation(a, [&](auto x) { return b.cdf(x); }));
  } else {
    return probability(expectation(b, [&](auto y) { return a.survival(y); }));
  }
}

/// E[max(B - A, 0)], for independent A and B: what choosing A is expected to cost.
template <detail::Integrable A, detail::Integrable B>
[[nodiscard]] detail::CommonReal<A, B> expected_loss(const A& a, const B& b) {
  using Real = detail::CommonReal<A, B>;
  using T = Wide<Real>;
  if constexpr (detail::OnLines<A, B>) {
    if (const std::vector lines{a.line(), b.line()}; lines[0].axis == lines[1].axis) {
      const bool bounded = lines[0].axis != detail::Axis::log || detail::is_finite(b.mean());
      return bounded ? detail::narrow<Real>(detail::loss_on_lines(lines)) : detail::infinity<Real>;
    }
  }
  if constexpr (detail::Mixed<A>) {
    return detail::narrow<Real>(
        detail::over_components<T>(a, [&](const auto& c) { return expected_loss(c, b); }));
  } else if constexpr (detail::Mixed<B>) {
    return detail::narrow<Real>(
        detail::over_components<T>(b, [&](const auto& c) { return expected_loss(a, c); }));
  } else if constexpr (detail::Discrete<A> && detail::Discrete<B>) {
    return detail::narrow<Real>(detail::excess_of_counts<T>("expected_loss", b, a, true));
  } else {
    return detail::narrow<Real>(expectation(a, b, [](auto x, auto y) {
      return std::max(static_cast<T>(y) - static_cast<T>(x), T{0});
    }));
  }
}

/// The probability that each of some independent variables is the largest. Those that tie share it.
template <std::ranges::forward_range Range,
          detail::Integrable D = std::ranges::range_value_t<Range>>
[[nodiscard]] Vector<typename D::scalar_type> probability_best(const Range& distributions) {
  using Real = typename D::scalar_type;
  using T = Wide<Real>;
  constexpr const char* owner = "probability_best";
  const Index size = detail::checked_size<Eigen::Dynamic>({owner, "the range"},
                                                          std::ranges::distance(distributions));
  if constexpr (detail::HasLine<D>) {
    std::vector<detail::Line<T>> lines;
    std::ranges::for_each(distributions, [&](const D& d) { lines.push_back(d.line()); });
    return detail::chances_on_lines(owner, lines, size).template cast<Real>();
  } else if constexpr (detail::Discrete<D>) {
    std::vector<detail::Masses<T>> tables;
    std::ranges::for_each(
        distributions, [&](const D& d) { tables.emplace_back(owner, d, detail::depth_for_many); });
    return detail::chances_of_counts(tables).template cast<Real>();
  } else {
    const std::vector<D> all(std::ranges::begin(distributions), std::ranges::end(distributions));
    return detail::make_vector<Real, Eigen::Dynamic>(size, [&](Index k) {
      return expectation(all.data()[k], [&](T x) {
        const auto times_cdf = [&](T product, const D& d) {
          return &d == all.data() + k ? product : product * d.cdf(x);
        };
        return std::accumulate(all.begin(), all.end(), T{1}, times_cdf);
      });
    });
  }
}

/// `probability_best({a, b, c})`.
template <detail::Integrable D>
[[nodiscard]] Vector<typename D::scalar_type> probability_best(
    std::initializer_list<D> distributions) {
  return probability_best(std::ranges::subrange(distributions.begin(), distributions.end()));
}

}  // namespace conjugacy
