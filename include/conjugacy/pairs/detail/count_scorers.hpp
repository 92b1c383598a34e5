#pragma once

#include "conjugacy/core/one_hot.hpp"
#include "conjugacy/distributions/detail/simplex.hpp"
#include "conjugacy/inference/accumulators/accumulator.hpp"
#include "conjugacy/inference/belief.hpp"

// Scores straight from the counts, with no posterior or predictive in between.

namespace conjugacy::detail {

/// For Bernoulli and MultivariateBernoulli.
template <class L, Scalar Real, int D>
struct BitScorer : PlainScorer<L> {
  using PlainScorer<L>::PlainScorer;
  using typename PlainScorer<L>::Prior;
  using typename PlainScorer<L>::Data;

  template <class X>
  [[nodiscard]] Real log_predictive(const Prior& prior, const Data& data, const X& x) const {
    return score<false>(prior, data, x);
  }
  template <class X>
  [[nodiscard]] Real log_predictive_without(const Prior& prior, const Data& data,
                                            const X& x) const {
    return score<true>(prior, data, x);
  }

 private:
  using T = Wide<Real>;

  static T shape(const Prior& prior, std::size_t bit, [[maybe_unused]] Index j) {
    const auto& shapes = bit == 1 ? prior.alpha() : prior.beta();
    if constexpr (Number<decltype(shapes)>) {
      return shapes;
    } else {
      return shapes[j];
    }
  }

  template <bool Without, class X>
  static Real score(const Prior& prior, const Data& data, const X& x) {
    constexpr Parameter subject{Data::owner, "the observation"};
    Scratch<T, vector_capacity<D>> bits(data.dimension());
    if (const Refusal refusal = data.read(x, bits.data())) {
      return refusal.score<Real, Without>(subject);
    }
    return narrow<Real>(accurate_sum<T>(data.dimension(), [&](Index j) {
      const std::size_t bit = bits[j] == 1 ? 1 : 0;
      const T seen =
          Without ? remaining(subject, data.weight_without_one(bit, j)) : data.weight_of(bit, j);
      return log_share(shape(prior, bit, j) + seen,
                       shape(prior, 1 - bit, j) + data.weight_of(1 - bit, j));
    }));
  }
};

/// For Categorical, in O(1).
template <class L, Scalar Real>
class LabelScorer : public PlainScorer<L> {
 public:
  using typename PlainScorer<L>::Prior;
  using typename PlainScorer<L>::Data;

  LabelScorer(const Prior& prior, const Data& data)
      : PlainScorer<L>(prior, data),
        shapes_(prior.dimension(), [&](Index k) { return prior.alpha()[k]; }) {}

  [[nodiscard]] Real log_predictive(const Prior& prior, const Data& data, const AnyLabel& x) const {
    return score<false>(prior, data, x);
  }
  [[nodiscard]] Real log_predictive_without(const Prior& prior, const Data& data,
                                            const AnyLabel& x) const {
    return score<true>(prior, data, x);
  }

 private:
  using T = Wide<Real>;

  template <bool Without>
  [[nodiscard]] Real score(const Prior& prior, const Data& data, const AnyLabel& x) const {
    constexpr Parameter subject{Data::owner, "the observation"};
    if (const Refusal refusal = data.check(x)) {
      return refusal.score<Real, Without>(subject);
    }
    const auto k = static_cast<Index>(x.value);
    const T shape = prior.alpha()[k];
    const T seen = Without ? remaining(subject, data.weight_without_one(k)) : data.weight_of(k);
    return narrow<Real>(log_share(shape + seen, shapes_.without(shape) + data.weight_of_others(k)));
  }

  Total<T> shapes_;
};

}  // namespace conjugacy::detail
