#pragma once

#include "conjugacy/distributions/detail/line.hpp"
#include "conjugacy/distributions/detail/student.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"
#include "conjugacy/math/incomplete.hpp"
#include "conjugacy/math/moments.hpp"

// StudentT(dof, location, scale), with z = (x - location) / scale:
//   p(x) = Gamma((dof + 1) / 2) / (Gamma(dof / 2) sqrt(pi dof) scale) (1 + z^2 / dof)^(-(dof + 1) /
//   2)

namespace conjugacy {
namespace detail {

template <Scalar T>
struct StudentKernel {
  T constant;
  T exponent;
  T location;
  Divisor<T> width;  // scale * sqrt(dof)

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    return exponent * rows.sum_log1p([&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
      const V u = (x[0] - location) / width;
      return u * u;
    });
  }
};

template <Scalar T>
struct StudentSampler {
  StudentFactor<T> factor;
  T location;
  T scale;

  static constexpr Index variates() { return 3; }
  CONJUGACY_INLINE void draw(VariateSource auto& source) const {
    source.normals(0, 1);
    factor.draw(source);
  }
  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    out.set(0, inside_finite(factor.times(in[0] * scale, in) + location));
  }
};

}  // namespace detail

/// Student's t distribution: the predictive of a normal whose variance is unknown.
template <Scalar Real = double>
class StudentT : public detail::Univariate<StudentT<Real>, Real> {
 public:
  using value_type = Real;
  static constexpr const char* name = "StudentT";

  /// `dof` and `scale` are finite and above 0. The scale is not squared.
  template <Number N, Number M, Number S>
  StudentT(N dof, M location, S scale)
      : dof_(detail::require_positive({name, "dof"}, static_cast<Real>(dof))),
        location_(detail::require_finite({name, "location"}, static_cast<Real>(location))),
        scale_(detail::require_positive({name, "scale"}, static_cast<Real>(scale))) {}

  /// The degrees of freedom.
  [[nodiscard]] Real dof() const { return dof_; }
  /// The centre.
  [[nodiscard]] Real location() const { return location_; }
  /// The scale.
  [[nodiscard]] Real scale() const { return scale_; }

  /// The mean; undefined up to 1 degree of freedom.
  [[nodiscard]] Real mean() const {
    detail::require_student_moment({name, "mean"}, dof_, 1);
    return location_;
  }

  /// The variance; infinite up to 2 degrees of freedom, and undefined up to 1.
  [[nodiscard]] Real variance() const {
    return detail::student_variance({name, "variance"}, dof_) * scale_ * scale_;
  }

  /// The most probable value.
  [[nodiscard]] Real mode() const { return location_; }

  /// The standardised third moment; undefined up to 3 degrees of freedom.
  [[nodiscard]] Real skewness() const {
    detail::require_student_moment({name, "skewness"}, dof_, 3);
    return 0;
  }

  /// The standardised fourth moment, less 3; infinite up to 4 degrees of freedom, undefined up
  /// to 2.
  [[nodiscard]] Real excess_kurtosis() const {
    detail::require_student_moment({name, "excess_kurtosis"}, dof_, 2);
    return dof_ > 4 ? 6 / (dof_ - 4) : detail::infinity<Real>;
  }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(detail::student_entropy(v(), 1) + log(s()));
  }

  /// One draw, always finite.
  template <Engine G>
  [[nodiscard]] Real sample(G& rng) const {
    return detail::draw_scalar<Real>(sampler(), rng);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"dof">(dof_), field<"location">(location_), field<"scale">(scale_)};
  }

  /// What the batch densities run.
  template <Scalar T = Real>
  [[nodiscard]] detail::StudentKernel<T> kernel() const {
    const auto width = detail::narrow<T>(s() * sqrt(v()));
    const auto density = detail::StudentDensity<Work>::of(v(), 1);
    return {detail::narrow<T>(density(2 * log(s()), 0)),
            detail::narrow<T>(density.exponent),
            location_,
            {detail::is_usable_anchor(width) ? width : detail::not_a_number<T>}};
  }
  /// What quadrature runs.
  [[nodiscard]] auto line() const { return detail::Line<Work>::student(v(), location_, s()); }
  /// What the batch draws run.
  [[nodiscard]] detail::StudentSampler<Real> sampler() const {
    return {{dof_ / 2, 1}, location_, scale_};
  }

 private:
  friend detail::Univariate<StudentT, Real>;
  using Work = Wide<Real>;

  [[nodiscard]] Work v() const { return dof_; }
  [[nodiscard]] Work s() const { return scale_; }

  /// log(z^2 / dof), for where that overflows or underflows.
  [[nodiscard]] Work log_odds(Work half_distance) const {
    return 2 * (detail::log_quotient(half_distance, s()) + detail::log_two<Work>)-log(v());
  }

  [[nodiscard]] Work log_density(Work x) const {
    const auto density = kernel<Work>();
    Work result = detail::evaluate(density, &x);
    if (detail::is_finite(result)) [[likely]] {
      return result;
    }
    const Work t = log_odds(abs(x / 2 - location_ / 2));
    return density.constant + density.exponent * detail::log1p_exp(t);
  }

  /// The tail of |X - location|: z^2 / (dof + z^2) is Beta(1/2, dof / 2).
  [[nodiscard]] detail::TailPoint<Work> distance_tail(Work half_distance) const {
    const Work u = half_distance / s() * 2 / sqrt(v());
    auto point = detail::beta_tail_at_odds(Work{0.5}, v() / 2, u * u,
                                           [&] { return log_odds(half_distance); });
    point.log_density += detail::log_two<Work>;
    return point;
  }

  [[nodiscard]] detail::Tail<Work> tail(Work x) const {
    const detail::Tail<Work> both = distance_tail(abs(x / 2 - location_ / 2)).tail;
    return {x < location_, both.side(false) / 2, both.log_side(false) - detail::log_two<Work>};
  }

  [[nodiscard]] Work inverse_cdf(Work p) const {
    const Work half_distance = detail::invert_tail([&](Work h) { return distance_tail(h); }, false,
                                                   2 * std::min(p, 1 - p), s() / 2);
    return location_ + (p < Work{0.5} ? -2 : 2) * half_distance;
  }

  [[nodiscard]] Work about_location(int k) const {
    return k < v()
               ? detail::pearson_central_moment<Work>(k, 0, s() * s(), (v() - 1) / v(), -1 / v())
               : detail::infinity<Work>;
  }

  [[nodiscard]] Work central(int k) const {
    detail::require_student_moment({name, "central_moment"}, dof_, k % 2 == 1 ? k : std::min(k, 1));
    return about_location(k);
  }

  [[nodiscard]] Work raw(int k) const {
    detail::require_student_moment({name, "raw_moment"}, dof_, k % 2 == 1 ? k : 0);
    return k < v() ? detail::symmetric_raw_moment<Work>(
                         k, location_, [&](int j) { return about_location(j); })
                   : detail::infinity<Work>;
  }

  Real dof_;
  Real location_;
  Real scale_;
};

template <Number N, Number M, Number S>
StudentT(N, M, S) -> StudentT<detail::DeducedReal<N, M, S>>;

}  // namespace conjugacy
