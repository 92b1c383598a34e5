#pragma once

#include "conjugacy/distributions/inv_gamma.hpp"
#include "conjugacy/distributions/student_t.hpp"
#include "conjugacy/inference/accumulators/linear_sums.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/normal_update.hpp"

namespace conjugacy {

/// The likelihood of a normal whose mean is known. An observation is the value less that mean.
template <Scalar Real = double>
struct NormalKnownMean {
  static constexpr const char* name = "NormalKnownMean";
};

namespace detail {

template <Scalar T>
class SquareSums : public LinearSums<SquareSums<T>, T, Listed<T>, "scatter"> {
  using Sum = Compensated<T>;

 public:
  using SquareSums::LinearSums::LinearSums;
  static constexpr const char* owner = "NormalKnownMean";
  static constexpr std::size_t never_negative = 2;
  template <Number Element>
  using block_type = T;

  /// The weighted sum of squares.
  [[nodiscard]] T scatter() const { return this->sums()[1].value(); }

  template <NumberLike X>
  static T read(const X& x) {
    return static_cast<T>(plain(x));
  }

  static Refusal terms(T x, std::array<Sum, 2>& out) {
    out[1] = Sum::product(x, x);
    return is_finite(x) ? Refusal{} : Refusal::of_value(x, "finite");
  }

  [[nodiscard]] static BlockRows block_sizes() { return {block_capacity}; }

  bool try_add_block(const Block<const T>& block, bool /*removable*/) {
    const auto square = []<Lanes V>(const V& x)
                            CONJUGACY_INLINE_LAMBDA { return Compensated<V>::product(x, x); };
    return !this->change({Sum{static_cast<T>(block.rows)}, this->sum_of_block(block, square)}, 1);
  }
};

}  // namespace detail

/// NormalKnownMean with an InvGamma prior on the variance: shape + n / 2, scale + (sum of squares)
/// / 2.
template <Scalar Real>
struct conjugate_traits<NormalKnownMean<Real>> {
  using Work = Wide<Real>;
  using prior_type = InvGamma<Real>;
  using observation_type = Real;
  using statistics_type = detail::SquareSums<Work>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>, "the prior of NormalKnownMean<Real> is InvGamma<Real>");
  };

  static prior_type posterior(const prior_type& prior, const statistics_type& data) {
    return {prior.shape() + data.count() / 2, prior.scale() + data.scatter() / 2};
  }

  static StudentT<Real> predictive(const prior_type& prior) {
    return {2 * prior.shape(), 0, sqrt(Work{prior.scale()}) / sqrt(Work{prior.shape()})};
  }

  template <class X>
  static Real log_predictive(const prior_type& prior, const X& x) {
    return predictive(prior).log_pdf(statistics_type::read(x));
  }

  static Work log_evidence(const prior_type& prior, const statistics_type& data) {
    return data.count() == 0
               ? 0
               : detail::variance_log_evidence<Work>(prior.shape(), prior.scale(), data.count() / 2,
                                                     data.scatter() / 2, prior.shape());
  }

  /// The variance.
  static Real fit_mle(const statistics_type& data) {
    return detail::require_positive({"fit_mle", "the variance"},
                                    detail::narrow<Real>(data.scatter() / data.count()));
  }
};

}  // namespace conjugacy
