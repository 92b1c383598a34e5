#pragma once

#include <vector>

#include "conjugacy/distributions/dirichlet_multinomial.hpp"
#include "conjugacy/distributions/multinomial.hpp"
#include "conjugacy/pairs/detail/dirichlet_update.hpp"

namespace conjugacy {
namespace detail {

/// The counts of a vector that are not 0, as a `Window` keeps them.
template <Scalar T>
struct SparseCounts {
  std::vector<Index> labels;
  std::vector<T> counts;

  [[nodiscard]] auto fields() const {
    return std::tuple{field<"labels">(labels), field<"counts">(counts)};
  }
};

/// A vector of counts where it lies, checked. It is an entry of `Tallies`, which costs O(nonzeros)
/// if the vector is sparse.
template <Scalar T, class X>
struct CountsView {
  const X& x;
  T trials = 0;
  Refusal refusal;

  CountsView(const X& counts, Index size) : x(counts) {
    if constexpr (CountsLike<X>) {
      refusal = label_count(x) == size ? Refusal{} : Refusal::of_size(label_count(x), size);
    } else {  // from a file, perhaps
      const bool ordered =
          std::ranges::adjacent_find(x.labels, std::greater_equal{}) == x.labels.end();
      const bool fits = ordered && x.labels.size() == x.counts.size() &&
                        std::ranges::all_of(x.labels, [&](Index k) { return is_label(k, size); });
      refusal = fits ? Refusal{}
                     : Refusal::of_part(size, "its size, but its labels do not rise within that");
    }
    if (!refusal) {
      T sum = 0;
      (*this)([&](Index k, T count) CONJUGACY_INLINE_LAMBDA {
        sum += count;
        if (!is_count(count) && (!refusal || is_nan(count))) [[unlikely]] {
          refusal = Refusal::of_value(count, "a whole number, 0 or more", k);
        }
      });
      trials = sum;
    }
  }

  template <std::invocable<Index, T> Visit>
  CONJUGACY_INLINE void operator()(const Visit& visit) const {
    if constexpr (CountsLike<X>) {
      for_each_nonzero<T>(x, visit);
    } else {
      for (std::size_t i = 0; i < x.labels.size(); ++i) {
        visit(x.labels[i], x.counts[i]);
      }
    }
  }
};

/// The sum of some vectors of counts, and of the logarithms of their multinomial coefficients.
template <Scalar T, int D>
struct CountVectors
    : Summary<CountVectors<T, D>, BracedVector<T>,
              Sums<T, Whole<"trials">, Constant<"log_coefficients">>, protocol::Tallies<T, D>> {
  using CountVectors::Summary::Summary;
  static constexpr const char* owner = "Multinomial";

  /// The weighted sum of the vectors.
  [[nodiscard]] Vector<T, D> counts() const { return this->template tallies<D>("a count"); }

  template <class X>
    requires CountsLike<X> || std::same_as<X, SparseCounts<T>>
  static CountsView<T, X> read(const X& x, Index size) {
    return {x, size};
  }
  /// The coefficient is trials! over the product of each count!.
  static std::array<Compensated<T>, 2> terms(const auto& x) {
    Compensated<T> trials{x.trials};
    Compensated<T> coefficient = precise_log_factorial(x.trials);
    if (x.trials * epsilon<T> >= 1) [[unlikely]] {  // their plain sum was rounded
      trials = {};
      x([&](Index /*k*/, T count) { trials += count; });
      coefficient = precise_log_rising<T>({1}, trials);
    }
    x([&](Index /*k*/, T count) CONJUGACY_INLINE_LAMBDA {
      coefficient = count == 1 ? coefficient : coefficient - precise_log_factorial(count);
    });
    return {trials, coefficient};
  }
  static SparseCounts<T> keep(const auto& x, Index size) {
    SparseCounts<T> kept;
    read(x, size)([&](Index k, T count) {
      kept.labels.push_back(k);
      kept.counts.push_back(count);
    });
    return kept;
  }
  static void validate(const auto& sums, const auto& store) {
    require_total({owner, "trials"}, sums[1], &store[0], store.size());
  }
};

}  // namespace detail

/// Multinomial with a Dirichlet prior: each label's count adds to its alpha.
template <Scalar Real, int D>
struct conjugate_traits<Multinomial<Real, D>> : detail::DirichletTraits<Real, D> {
  using Work = Wide<Real>;
  using observation_type = Vector<Count, D>;
  using statistics_type = detail::CountVectors<Work, D>;
  using scorer_type = protocol::TallyScorer<Multinomial<Real, D>, 1>;

  /// P(x) = the multinomial coefficient times B(alpha + x) / B(alpha).
  template <class Shapes, class X>
  static auto log_predictive(const Shapes& alpha, const detail::CountsView<Work, X>& x) {
    return detail::polya_log_mass(
        alpha.total(), x.trials, [&](const auto& visit) CONJUGACY_INLINE_LAMBDA {
          x([&](Index k, Work count) CONJUGACY_INLINE_LAMBDA { visit(alpha(k, count), count); });
        });
  }
  template <Number N>
  static DirichletMultinomial<Real, D> predictive(const Dirichlet<Real, D>& prior,
                                                  Trials<N> trials) {
    return {trials, prior.alpha()};
  }

  /// The probability of each label.
  template <protocol::Summarising S>
  static Vector<Real, D> fit_mle(const S& data) {
    const auto counts = data.counts();
    const Work trials = detail::accurate_sum<Work>(counts.size(), counts);
    return (counts / detail::require_positive({"fit_mle", "the number of trials"}, trials))
        .template cast<Real>();
  }
};

}  // namespace conjugacy
