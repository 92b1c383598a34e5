#pragma once

#include "conjugacy/core/tags.hpp"
#include "conjugacy/distributions/categorical.hpp"
#include "conjugacy/distributions/detail/count_vector.hpp"
#include "conjugacy/distributions/detail/simplex.hpp"
#include "conjugacy/math/precise_log.hpp"

// Multinomial(n, p):  P(x) = n! times the product over k of p_k^x_k / x_k!,  where the x_k sum to n

namespace conjugacy {

/// The multinomial distribution: how often each of K labels comes up in some trials.
template <Scalar Real = double, int D = Eigen::Dynamic>
class Multinomial {
  using Work = Wide<Real>;

 public:
  using value_type = Vector<Count, D>;
  using scalar_type = Real;
  static constexpr const char* name = "Multinomial";

  /// `Multinomial{Trials{n}, probabilities}`. They must sum to 1, to the precision of `float`.
  template <Number N, detail::VectorLike P = detail::BracedVector<Real>>
  Multinomial(Trials<N> trials, const P& probabilities)
      : trials_(detail::require_count({name, "trials"}, trials.value)),
        probabilities_(detail::read_probabilities<Real, D>(name, probabilities)),
        total_(dimension(), probabilities_),
        logs_(detail::make_vector<Work, D>(
            dimension(), [&](Index k) { return detail::log_share(p(k), total_.without(p(k))); })) {}

  /// The number of trials.
  [[nodiscard]] Count trials() const { return trials_; }
  /// The probability of each label.
  [[nodiscard]] const Vector<Real, D>& probabilities() const { return probabilities_; }
  /// The number of labels.
  [[nodiscard]] Index dimension() const { return probabilities_.size(); }

  /// The log probability of a dense or sparse vector of counts, in O(nonzeros) if it is sparse.
  template <detail::CountsLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real log_pdf(const X& x) const {
    const auto total = detail::total_of_counts<Work>({name, "x"}, x, dimension());
    return detail::narrow<Real>(total == n() ? log_mass(x) : detail::outside_support(total));
  }
  /// The probability.
  template <detail::CountsLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// The mean.
  [[nodiscard]] Vector<Real, D> mean() const {
    return detail::make_vector<Real, D>(dimension(), [&](Index k) { return n() * p(k); });
  }
  /// The variance of each count.
  [[nodiscard]] Vector<Real, D> variance() const {
    return detail::make_vector<Real, D>(dimension(),
                                        [&](Index k) { return n() * p(k) * total_.without(p(k)); });
  }
  /// The covariance matrix, which is singular.
  [[nodiscard]] Matrix<Real, D> covariance() const {
    return detail::make_symmetric<Real, D>(dimension(), [&](Index i, Index j) {
      return n() * p(i) * (i == j ? total_.without(p(i)) : -p(j));
    });
  }
  /// The mean and the variance.
  [[nodiscard]] Moments<Vector<Real, D>> moments() const { return {mean(), variance()}; }

  /// The most probable counts; the lowest vector in a tie.
  [[nodiscard]] value_type mode() const {
    const auto start = detail::make_vector<Count, D>(
        dimension(), [&](Index k) { return detail::count_below(n() * p(k) / total_.all()); });
    return detail::best_counts<D>(
        trials_, start, [&](Index k, Count count) { return p(k) / static_cast<Work>(count + 1); });
  }

  /// The entropy, in nats: the mean of each label's term, over that label's binomial count.
  [[nodiscard]] Real entropy() const {
    const auto of_label = [&](Index k) {
      const Work rest = total_.without(p(k));
      const bool mirrored = p(k) > rest;
      const detail::BinomialLaw<Work> law{n(), std::min(p(k), rest) / total_.all()};
      const Work centre = mirrored ? n() * (1 - law.p) : law.mean.high;
      return detail::mean_over_law(
          law, law.mean.high, law.mean.high,
          [&](const detail::Compensated<Work>& j, Work /*log_p*/) {
            const Work gap = (j - law.mean).value();
            const Work count = mirrored ? (n() - j.high) - j.low : j.high;
            const Work deviance =
                count == 0 ? centre : detail::count_deviance(count, centre, mirrored ? -gap : gap);
            return deviance + (mirrored     ? peak_rise(count, j.high)
                               : count == 0 ? 0
                                            : -detail::log_count_peak(count));
          });
    };
    const bool has_majority = probabilities_.maxCoeff() > total_.without(probabilities_.maxCoeff());
    return trials_ == 0 ? 0
                        : detail::narrow<Real>(detail::accurate_sum<Work>(dimension(), of_label) +
                                               (has_majority ? 0 : detail::log_count_peak(n())));
  }

  /// One draw, in O(K).
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    return detail::draw_multinomial<D>(trials_, probabilities_, rng);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"trials">(trials_), field<"probabilities">(probabilities_)};
  }
  /// The inverse of `fields()`.
  static Multinomial from_fields(Count trials, const Vector<Real, D>& probabilities) {
    return {Trials{trials}, probabilities};
  }

 private:
  [[nodiscard]] Work n() const { return static_cast<Work>(trials_); }
  [[nodiscard]] Work p(Index k) const { return probabilities_[k]; }

  /// log_count_peak(count + others) - log_count_peak(count).
  static Work peak_rise(Work count, Work others) {
    return count == 0 ? detail::log_count_peak(others)
                      : detail::log_gamma_peak_rise(count, others) - log1p(others / count);
  }

  template <detail::CountsLike X>
  [[nodiscard]] Work log_mass(const X& x) const {
    using Sum = detail::Compensated<Work>;
    // The textbook formula is quicker, and enough unless its terms all but cancel.
    detail::RunningSum<Work> direct;
    detail::for_each_nonzero<Work>(x, [&](Index k, Work count) {
      direct.add(count == 1 ? logs_[k]
                            : count * logs_[k] - detail::precise_log_factorial(count).high);
    });
    const Work orders = detail::precise_log_factorial(n()).high;
    if (-direct.value() >= 2 * orders) {
      return direct.value() + orders;
    }
    Sum sum;
    Sum unseen = total_.exactly();
    Work most = 0;
    detail::for_each_nonzero<Work>(x, [&](Index k, Work count) {
      const Sum centre = Sum::product(n(), p(k)) / total_.exactly();
      const Work other = std::min(count, most);
      most = std::max(count, most);
      sum += (other > 0 ? detail::log_count_peak(other) : 0) -
             detail::count_deviance(count, centre.high, (Sum{count} - centre).value());
      unseen += -p(k);
    });
    return sum.value() - peak_rise(most, n() - most) -
           n() * std::max(unseen.value(), Work{0}) / total_.all();
  }

  Count trials_;
  Vector<Real, D> probabilities_;
  detail::Total<Work> total_;
  Vector<Work, D> logs_;
};

template <Number N, detail::VectorLike P = detail::BracedVector<>>
Multinomial(Trials<N>, const P&) -> Multinomial<detail::RealOf<P>, detail::size_of<P>>;

}  // namespace conjugacy
