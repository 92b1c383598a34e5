#pragma once

#include "conjugacy/distributions/negative_binomial.hpp"
#include "conjugacy/distributions/poisson.hpp"
#include "conjugacy/inference/accumulators/labels.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/rate_update.hpp"

namespace conjugacy {

namespace detail {

/// The events, the exposure, and the sum of log(exposure^count / count!).
template <Scalar T>
class PoissonSums
    : public LinearSums<PoissonSums<T>, T, PoissonCount<T>, "events", "exposure", "constant"> {
  using Sum = Compensated<T>;

 public:
  using PoissonSums::LinearSums::LinearSums;
  static constexpr const char* owner = "Poisson";
  static constexpr std::size_t never_negative = 3;
  template <Number Element>
  using block_type = Element;

  /// The weighted sum of the counts.
  [[nodiscard]] T events() const { return this->sums()[1].value(); }
  /// The weighted sum of the exposures.
  [[nodiscard]] T exposure() const { return this->sums()[2].value(); }
  /// The part of the log evidence that the prior does not touch.
  [[nodiscard]] Sum constant() const { return this->sums()[3]; }

  template <class X>
  static PoissonCount<T> read(const X& x) {
    if constexpr (Paired<X>) {
      return {only_number(x.first), Exposure{x.second}};
    } else if constexpr (NumberLike<X>) {
      return plain(x);
    } else {
      return {x.count, Exposure{x.exposure}};
    }
  }

  static Refusal terms(const PoissonCount<T>& x, std::array<Sum, 4>& out) {
    if (!is_count(x.count)) {
      return Refusal::of_value(x.count, "a whole number, 0 or more");
    }
    if (!is_finite(x.exposure) || x.exposure < 0 || (x.exposure == 0 && x.count > 0)) {
      return Refusal::of_part(x.exposure, "its exposure, but that must be finite and above 0");
    }
    out[1] = {x.count};
    out[2] = {x.exposure};
    out[3] =
        (x.exposure == 1 || x.count == 0 ? Sum{} : Sum{x.count} * precise_log<T>({x.exposure})) -
        precise_log_factorial(x.count);
    return {};
  }

  [[nodiscard]] static BlockRows block_sizes() { return {block_capacity, 1 << 16}; }

  /// Small counts are tallied, so that each distinct one is worked out once.
  template <Number Element>
  bool try_add_block(const Block<const Element>& block, bool /*removable*/) {
    const Sum rows{static_cast<T>(block.rows)};
    std::array<Sum, 4> total{rows, {}, rows, {}};
    const auto add = [&](Index k, std::uint32_t times) {
      if (times > 0) {
        total[1] += static_cast<T>(k * times);
        total[3] += precise_log_factorial(static_cast<T>(k)) * Sum{-static_cast<T>(times)};
      }
    };
    return count_labels(block.data, block.rows, tabled_factorials, add) && !this->change(total, 1);
  }
};

}  // namespace detail

/// Poisson with a Gamma prior: the counts add to the shape, and the exposures to the rate.
template <Scalar Real>
struct conjugate_traits<Poisson<Real>>
    : detail::RateTraits<Poisson<Real>, Real, detail::PoissonSums<Wide<Real>>> {
  using Work = Wide<Real>;
  using observation_type = Count;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>, "the prior of Poisson<Real> is Gamma<Real>");
  };

  template <Number E = double>
  static NegativeBinomial<Real> predictive(const Gamma<Real>& prior, Exposure<E> exposure = {1}) {
    const Work t = detail::require_non_negative({"Poisson", "the exposure"},
                                                static_cast<Work>(exposure.value));
    return NegativeBinomial<Real>::from_mean(prior.shape(), prior.shape() * (t / prior.rate()));
  }

  template <class X>
  static Real log_predictive(const Gamma<Real>& prior, const X& x) {
    const auto seen = detail::PoissonSums<Work>::read(x);
    return predictive(prior, Exposure{seen.exposure}).log_pdf(seen.count);
  }
};

}  // namespace conjugacy
