#pragma once

#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/least_squares.hpp"
#include "conjugacy/pairs/detail/linear_image.hpp"

namespace conjugacy {

/// The likelihood of measurements y = H x + noise of a state x, where H and the noise are known.
template <Scalar Real = double, int D = Eigen::Dynamic>
struct LinearGaussian {
  static constexpr const char* name = "LinearGaussian";
};

/// LinearGaussian with a MultivariateNormal prior: the update of a Kalman filter, in square-root
/// form.
template <Scalar Real, int D>
struct conjugate_traits<LinearGaussian<Real, D>> {
  using Work = Wide<Real>;
  template <int Size>
  using Rows = detail::LinearRows<Work, Size, detail::Noise::known>;
  using prior_type = MultivariateNormal<Real, D>;
  using observation_type = Measurement<Real, D>;
  using statistics_type = Rows<D>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>,
                  "the prior of LinearGaussian<Real, D> is MultivariateNormal<Real, D>");
  };

  template <int Size>
  static prior_type posterior(const prior_type& prior, const Rows<Size>& data) {
    if (data.count() == 0) {
      return prior;
    }
    const Update update(prior, data);
    const Index size = prior.dimension();
    Matrix<Work, D> factor = prior.cholesky().template cast<Work>();
    const Vector<Work, D> mean =
        prior.mean().template cast<Work>() + factor.lazyProduct(update.solution().reverse());
    for (Index i = 0; i < size; ++i) {
      Vector<Work, D> row = factor.row(i).reverse();
      detail::solve_lower(update.factor.topLeftCorner(size, size), row.data(), size - 1 - i);
      factor.row(i) = row.reverse();
    }
    return {mean, detail::PositiveDefinite<Real, D>::from_factor({prior_type::name, "covariance"},
                                                                 factor)};
  }

  /// The distribution of the next y.
  template <class H, class R>
  static auto predictive(const prior_type& prior, const H& h, const R& r) {
    const auto& map = detail::as_matrix<Work>(h);
    constexpr int size = detail::rows_of<std::remove_cvref_t<decltype(map)>>;
    const detail::LinearImage<Real, D, size> image({"LinearGaussian", "H"}, prior, map);
    auto noise = detail::to_matrix<Work, size>({"LinearGaussian", "R"}, detail::as_matrix<Work>(r),
                                               image.mean.size());
    detail::require_semidefinite({"LinearGaussian", "R"}, noise);
    return image.plus(Vector<Work, size>::Zero(noise.rows()), noise);
  }

  template <class X>
  static Real log_predictive(const prior_type& prior, const X& x) {
    statistics_type one(prior.dimension());
    const detail::Refusal refusal = one.try_add(x, 1);
    return refusal ? refusal.score<Real, false>({"LinearGaussian", "the observation"})
                   : detail::narrow<Real>(log_evidence(prior, one));
  }

  template <int Size>
  static Work log_evidence(const prior_type& prior, const Rows<Size>& data) {
    const Update update(prior, data);
    return 0 - data.log_normaliser() - update.residual() / 2 -
           detail::log_of_product<Work>(prior.dimension(),
                                        [&](Index j) { return update.factor(j, j); });
  }

  /// The state, by generalised least squares.
  template <int Size>
  static Vector<Real, D> fit_mle(const Rows<Size>& data) {
    return detail::LeastSquares<Work, D>(data).solution().template cast<Real>();
  }

 private:
  /// In the prior's own units, where it is the identity. The coordinates are reversed, which makes
  /// the posterior's factor come out lower triangular.
  struct Update : detail::LeastSquares<Work, D> {
    template <int Size>
    Update(const prior_type& prior, const Rows<Size>& data)
        : detail::LeastSquares<Work, D>(prior.dimension()) {
      const Index size = prior.dimension();
      this->factor.diagonal().head(size).setOnes();
      data.for_each_root([&](Work* row) {
        auto h = Vector<Work, D>::Map(row, size);
        row[size] -= h.dot(prior.mean().template cast<Work>());
        h = prior.cholesky().template cast<Work>().transpose().lazyProduct(h).reverse().eval();
        this->add(row);
      });
    }
  };
};

}  // namespace conjugacy
