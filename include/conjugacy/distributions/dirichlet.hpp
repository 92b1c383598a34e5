#pragma once

#include "conjugacy/distributions/detail/dirichlet_kernel.hpp"

// Dirichlet(alpha), on the simplex, with respect to its first K - 1 coordinates:
//   p(x) = Gamma(sum alpha) * the product over k of x_k^(alpha_k - 1) / Gamma(alpha_k)

namespace conjugacy {

/// The Dirichlet distribution: a belief about the probabilities of K labels.
template <Scalar Real = double, int D = Eigen::Dynamic>
class Dirichlet {
 public:
  using value_type = Vector<Real, D>;
  using scalar_type = Real;
  static constexpr const char* name = "Dirichlet";

  /// Every shape is finite and above 0.
  template <detail::VectorLike A>
  explicit Dirichlet(const A& alpha)
      : alpha_(
            detail::vector_parameter<Real, D, detail::require_positive>({name, "alpha"}, alpha)) {}

  /// `Dirichlet{1.0, 2.0, 3.0}`.
  Dirichlet(detail::BracedVector<Real> alpha)  // NOLINT(*-explicit-*)
      : Dirichlet(std::ranges::subrange(alpha.begin(), alpha.end())) {}

  /// `size` equal shapes.
  static Dirichlet symmetric(Index size, Real alpha) {
    return Dirichlet(value_type::Constant(detail::checked_size<D>({name, "alpha"}, size), alpha));
  }

  /// The shapes.
  [[nodiscard]] const value_type& alpha() const { return alpha_; }
  /// The number of coordinates, K.
  [[nodiscard]] Index dimension() const { return alpha_.size(); }

  /// The log density at a point that sums to 1, to the precision of `float` at least.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real log_pdf(const X& x) const {
    detail::VectorPoint<Work, D> point(name, x, dimension());
    return detail::narrow<Real>(log_density(point));
  }

  /// The density.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// The mean.
  [[nodiscard]] value_type mean() const {
    return each([&, n = total().all()](Index k) { return a(k) / n; });
  }

  /// The variance of each coordinate.
  [[nodiscard]] value_type variance() const {
    return each([&, n = total()](Index k) { return detail::beta_variance(a(k), n.without(a(k))); });
  }

  /// The covariance matrix, which is singular.
  [[nodiscard]] Matrix<Real, D> covariance() const {
    const Work n = total().all();
    auto result = detail::make_symmetric<Real, D>(
        dimension(), [&](Index i, Index j) { return -a(i) / n * (a(j) / n) / (n + 1); });
    result.diagonal() = variance();
    return result;
  }

  /// The mean and the variance.
  [[nodiscard]] Moments<value_type> moments() const { return {mean(), variance()}; }

  /// E[log X], coordinate by coordinate.
  [[nodiscard]] value_type mean_log() const {
    return each([&, n = total()](Index k) { return -detail::digamma_rise(a(k), n.without(a(k))); });
  }

  /// The most probable value. Beyond K = 2, a shape below 1 makes a whole face a pole, so there is
  /// none.
  [[nodiscard]] value_type mode() const {
    if (dimension() <= 2) {
      return each([&](Index k) {
        return dimension() == 1 ? 1 : detail::beta_mode({name, "mode"}, a(k), a(1 - k));
      });
    }
    if (Index k = 0; alpha_.minCoeff(&k) < 1) {
      detail::undefined({name, "mode"}, "alpha[", k, "] is ", alpha_[k],
                        ", and below 1 the density is infinite along a whole face");
    }
    const auto excess = detail::accurate_sum<Work>(dimension(), [&](Index k) { return a(k) - 1; });
    if (excess == 0) {
      detail::undefined({name, "mode"}, "every alpha is 1, which gives a flat density");
    }
    return each([&](Index k) { return (a(k) - 1) / excess; });
  }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(
        detail::simplex_entropy<Work>(dimension(), [&](Index k) { return a(k); }));
  }

  /// One draw, strictly inside the simplex.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    auto x = detail::sized_vector<Real, D>(dimension());
    detail::draw_one<2 * detail::vector_capacity<D>>(sampler(), rng, x.data());
    return x;
  }

  /// The logarithm of one draw, which tiny shapes would otherwise lose to underflow.
  template <Engine G>
  [[nodiscard]] value_type sample_log(G& rng) const {
    value_type x = each([&](Index k) { return detail::log_gamma_variate(rng, alpha_[k]); });
    Index top = 0;
    x.array() -= x.maxCoeff(&top);
    x.array() -= detail::narrow<Real>(log1p(detail::accurate_sum<Work>(
        dimension(), [&](Index k) { return k == top ? 0 : exp(x[k]); })));
    return x;
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const { return std::make_tuple(field<"alpha">(alpha_)); }

  /// What the batch densities run.
  template <Scalar T = Real>
  [[nodiscard]] detail::DirichletKernel<T, D> kernel() const {
    return {alpha_, detail::accurate_sum<Work>(dimension(), [&](Index k) { return a(k); })};
  }
  /// What the batch draws run.
  [[nodiscard]] detail::DirichletSampler<Real> sampler() const {
    return {alpha_.data(), dimension(), alpha_.minCoeff() < 1};
  }

 private:
  using Work = Wide<Real>;

  [[nodiscard]] Work a(Index k) const { return alpha_[k]; }
  [[nodiscard]] detail::Total<Work> total() const {
    return {dimension(), [&](Index k) { return a(k); }};
  }

  template <std::invocable<Index> F>
  [[nodiscard]] value_type each(const F& entry) const {
    return detail::make_vector<Real, D>(dimension(), entry);
  }

  [[nodiscard]] Work log_density(detail::VectorPoint<Work, D>& x) const {
    const auto density = kernel<Work>();
    const Work scaling = density.off_simplex(detail::Row<Work>{x.data(), 1});
    if (detail::is_nan(scaling) || *std::min_element(x.data(), x.data() + dimension()) < 0) {
      return x.has_nan() ? detail::not_a_number<Work> : -detail::infinity<Work>;
    }
    // On the boundary, the limit along a straight line: the powers of the zeros decide it.
    Work degree = 0;
    for (Index k = 0; k < dimension(); ++k) {
      if (x[k] == 0) {
        degree += a(k) - 1;
        x[k] = 1;
      }
    }
    return density.constant + (density.log_powers(detail::Rows<Work>(x.data(), 1)) + scaling) +
           detail::log_power_at_zero(degree);
  }

  value_type alpha_;
};

template <detail::VectorLike A>
Dirichlet(const A&) -> Dirichlet<detail::RealOf<A>, detail::size_of<A>>;
template <Scalar Real>
Dirichlet(std::initializer_list<Real>) -> Dirichlet<Real>;
Dirichlet(detail::BracedVector<>) -> Dirichlet<>;

}  // namespace conjugacy
