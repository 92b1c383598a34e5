#pragma once

#include "conjugacy/distributions/dirichlet_multinomial.hpp"
#include "conjugacy/distributions/multinomial.hpp"
#include "conjugacy/inference/accumulators/count_vectors.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/categorical.hpp"

namespace conjugacy {

namespace detail {

/// Scores a vector of counts in O(nonzeros).
template <class L, Scalar Real>
class CountVectorScorer : public PlainScorer<L> {
 public:
  using typename PlainScorer<L>::Prior;
  using typename PlainScorer<L>::Data;

  CountVectorScorer(const Prior& prior, const Data& data)
      : PlainScorer<L>(prior, data),
        shapes_(Total<T>(prior.dimension(), prior.alpha()).exactly()) {}

  template <CountsLike X>
  [[nodiscard]] Real log_predictive(const Prior& prior, const Data& data, const X& x) const {
    return score<false>(prior, data, x);
  }

  template <CountsLike X>
  [[nodiscard]] Real log_predictive_without(const Prior& prior, const Data& data,
                                            const X& x) const {
    return score<true>(prior, data, x);
  }

 private:
  using T = Wide<Real>;

  template <bool Without, CountsLike X>
  [[nodiscard]] Real score(const Prior& prior, const Data& data, const X& x) const {
    T trials = 0;
    if (const Refusal refusal = data.check(x, Without ? -1 : 1, trials)) {
      return refusal.score<Real, Without>({Data::owner, "the observation"});
    }
    const auto less = [](Compensated<T> seen, [[maybe_unused]] T own) {
      if constexpr (Without) {
        change_weight(seen, {-own});
      }
      return seen;
    };
    return narrow<Real>(polya_log_mass(
        shapes_ + less(data.labels().total(), trials), trials,
        [&](const auto& visit) CONJUGACY_INLINE_LAMBDA {
          for_each_nonzero<T>(x, [&](Index k, T count) CONJUGACY_INLINE_LAMBDA {
            visit(prior.alpha()[k] + less(data.labels().tally(k), count).high, count);
          });
        }));
  }

  Compensated<T> shapes_;
};

}  // namespace detail

/// Multinomial with a Dirichlet prior: each label's count adds to its alpha.
template <Scalar Real, int D>
struct conjugate_traits<Multinomial<Real, D>> {
  using Work = Wide<Real>;
  template <int Size>
  using Counts = detail::CountVectors<Work, Size>;
  using prior_type = Dirichlet<Real, D>;
  using observation_type = Vector<Count, D>;
  using statistics_type = Counts<D>;
  using scorer_type = detail::CountVectorScorer<Multinomial<Real, D>, Real>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>, "the prior of Multinomial<Real, D> is Dirichlet<Real, D>");
  };

  template <int Size>
  static prior_type posterior(const prior_type& prior, const Counts<Size>& data) {
    return conjugate_traits<Categorical<Real, D>>::posterior(prior, data.labels());
  }

  template <Number N>
  static DirichletMultinomial<Real, D> predictive(const prior_type& prior, Trials<N> trials) {
    return {trials, prior.alpha()};
  }

  template <int Size>
  static Work log_evidence(const prior_type& prior, const Counts<Size>& data) {
    const detail::Total<Work> shapes(prior.dimension(), prior.alpha());
    auto sum = data.log_coefficients() -
               detail::precise_log_rising(shapes.exactly(), data.labels().total());
    for (Index k = 0; k < prior.dimension(); ++k) {
      sum += detail::precise_log_rising<Work>({prior.alpha()[k]}, data.labels().tally(k));
    }
    return sum.value();
  }

  /// The probability of each label.
  template <int Size>
  static Vector<Real, D> fit_mle(const Counts<Size>& data) {
    return (data.counts() /
            detail::require_positive({"fit_mle", "the number of trials"}, data.labels().count()))
        .template cast<Real>();
  }
};

}  // namespace conjugacy
