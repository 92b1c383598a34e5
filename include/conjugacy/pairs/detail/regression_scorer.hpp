#pragma once

#include "conjugacy/distributions/multivariate_norm_inv_gamma.hpp"
#include "conjugacy/inference/scorer.hpp"
#include "conjugacy/math/inverse_factor.hpp"
#include "conjugacy/pairs/detail/least_squares.hpp"

namespace conjugacy::detail {

/// Measures a row's response from what the prior's weights predict.
template <Scalar Real, int D>
void centre_response(const MultivariateNormInvGamma<Real, D>& prior, Wide<Real>* row) {
  using T = Wide<Real>;
  row[prior.dimension()] -=
      Vector<T, D>::Map(row, prior.dimension()).dot(prior.delta().template cast<T>());
}

/// The prior as pseudo-data, and then the statistics, less a row `without`.
template <Scalar Real, int D>
struct RegressionUpdate : LeastSquares<Wide<Real>, D> {
  using T = Wide<Real>;

  template <class Rows>
  RegressionUpdate(const MultivariateNormInvGamma<Real, D>& prior, const Rows& data,
                   const T* without = nullptr)
      : LeastSquares<T, D>(prior.dimension()) {
    this->factor.topLeftCorner(prior.dimension(), prior.dimension()) =
        prior.precision_cholesky().template cast<T>();
    const auto take = [&](T* row) {
      centre_response(prior, row);
      this->add(row);
    };
    data.for_each_root(take, without);
  }
};

/// Keeps a factor of A = diag(precision, 2 beta) + the sum of z z' through single rows z, in
/// O(D^2). Whitening z by it gives the leverage q = x' precision^-1 x from the features, and then
/// the residual. The statistics stay the truth: a factor that has lost digits is made anew from
/// them.
template <class L, Scalar Real, int D>
class RegressionScorer : public PlainScorer<L> {
  using T = Wide<Real>;
  using Factor = InverseFactor<T, with_response<D>>;

 public:
  using typename PlainScorer<L>::Prior;
  using typename PlainScorer<L>::Data;

  RegressionScorer(const Prior& prior, const Data& data)
      : PlainScorer<L>(prior, data), factor_(prior.dimension() + 1) {
    refresh(prior, data);
  }

  CONJUGACY_NOINLINE void refresh(const Prior& prior, const Data& data) {
    factor_.assign(Fresh(prior, data, nullptr).factor);
  }

  template <class X>
  Refusal try_add(const Prior& prior, Data& data, const X& x, T weight) {
    Numbers row(data.stride());
    Refusal refusal = data.read(x, row.data());
    refusal = refusal ? refusal : data.add_rows(row.data(), 1, weight);
    if (!refusal && weight != 0) {
      Numbers p(data.stride());
      const Parts parts = whiten(prior, row.data(), p.data());
      const auto add = [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
        return factor_.template add_outer<V>(weight, p.data());
      };
      if (data.count() == 0 || !is_mild(1 + weight * (parts.leverage + parts.misfit)) ||
          !across_coordinates<T, with_response<D>>(factor_.size(), add)) {
        refresh(prior, data);
      }
    }
    return refusal;
  }

  template <class X>
  [[nodiscard]] Real log_predictive(const Prior& prior, const Data& data, const X& x) const {
    Numbers row(data.stride());
    if (const Refusal refusal = data.read(x, row.data())) {
      return refusal.score<Real, false>(subject);
    }
    Numbers p(data.stride());
    return score(2 * prior.alpha() + data.count(), whiten(prior, row.data(), p.data()));
  }

  template <class X>
  [[nodiscard]] Real log_predictive_without(const Prior& prior, const Data& data,
                                            const X& x) const {
    Numbers row(data.stride());
    data.read(x, row.data()).raise_if_any(subject);
    data.check_rows(row.data(), 1, -1).raise_if_any(subject);
    Numbers p(data.stride());
    const T dof = 2 * prior.alpha() + std::max(data.count() - 1, T{0});
    const Parts with = whiten(prior, row.data(), p.data());
    const T kept = 1 - with.leverage;
    const T left = kept - with.misfit;
    if (is_mild(left)) [[likely]] {
      return score(
          dof, {with.leverage / kept, with.misfit / (kept * left), with.precision * kept / left});
    }
    const Fresh fresh(prior, data, row.data());
    const Index size = prior.dimension();
    centre_response(prior, row.data());
    solve_lower(fresh.factor, row.data());
    return score(dof, {Vector<T, D>::Map(row.data(), size).squaredNorm(), row[size] * row[size],
                       1 / fresh.residual()});
  }

  /// What has to be saved for the same answers to the last bit.
  [[nodiscard]] typename Factor::Saved cache() const { return factor_.saved(); }

  void restore(const Prior& prior, const Data& data, const typename Factor::Saved& saved) {
    const Fresh fresh(prior, data, nullptr);
    factor_.restore({"Belief", "cache"}, saved, fresh.factor.lazyProduct(fresh.factor.transpose()),
                    16 * sqrt(epsilon<T>));
  }

 private:
  using Numbers = typename Data::Numbers;
  static constexpr Parameter subject{"LinearRegression", "the observation"};

  struct Parts {
    T leverage;
    T misfit;     // the squared residual, over 2 beta
    T precision;  // 1 / (2 beta)
  };

  /// The Cholesky factor of A.
  struct Fresh : RegressionUpdate<Real, D> {
    Fresh(const Prior& prior, const Data& data, const T* without)
        : RegressionUpdate<Real, D>(prior, data, without) {
      this->factor(this->size(), this->size()) = sqrt(2 * T{prior.beta()} + this->residual());
    }
  };

  static bool is_mild(T determinant_ratio) { return 256 * determinant_ratio > 1; }

  Parts whiten(const Prior& prior, const T* row, T* p) const {
    const Index size = prior.dimension();
    Numbers centred(factor_.stride());
    std::copy_n(row, factor_.stride(), centred.data());
    centre_response(prior, centred.data());
    across_coordinates<T, with_response<D>>(size + 1, [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      return factor_.template whiten<V>(centred.data(), p);
    });
    T leverage = 0;
    for (Index i = 0; i < size; ++i) {
      leverage += p[i] * factor_.precision(i) * p[i];
    }
    return {leverage, p[size] * factor_.precision(size) * p[size], factor_.precision(size)};
  }

  static Real score(T dof, const Parts& parts) {
    return narrow<Real>(student_log_normaliser(dof, 1) +
                        log_product(dof / (1 + parts.leverage), parts.precision) / 2 -
                        (dof + 1) / 2 * log1p_quotient(parts.misfit, 1 + parts.leverage));
  }

  Factor factor_;
};

}  // namespace conjugacy::detail
