#pragma once

#include "conjugacy/inference/accumulators/centred_sums.hpp"
#include "conjugacy/math/positive_definite.hpp"

namespace conjugacy::detail {

/// The count, mean and scatter of numbers, or of vectors.
template <Scalar T, int D, Shape S>
class MeanScatter : public Accumulator<MeanScatter<T, D, S>, T,
                                       std::conditional_t<S == Shape::scalar, T, BracedVector<T>>> {
  static constexpr bool single = S == Shape::scalar;

 public:
  static constexpr const char* owner = single ? "Normal" : "MultivariateNormal";
  /// `float` is widened as it is loaded.
  template <Number Element>
  using block_type =
      std::conditional_t<std::same_as<Element, float> && std::same_as<T, double>, float, T>;

  MeanScatter()
    requires(D > 0)
      : MeanScatter(D) {}
  /// No observations, of `size` numbers each.
  explicit MeanScatter(Index size) : sums_(checked_size<D>({owner, "an observation"}, size)) {}

  /// From a total weight, a mean, and the sum of weighted squares about that mean.
  template <class Mean = BracedVector<T>, class Scatter = BracedMatrix<T>>
  static MeanScatter from_moments(T count, const Mean& mean, const Scatter& scatter) {
    require_non_negative({owner, "count"}, count);
    if constexpr (single) {
      const T centre = require_finite({owner, "mean"}, static_cast<T>(mean));
      const T spread = require_non_negative({owner, "scatter"}, static_cast<T>(scatter));
      return MeanScatter(1).assigned(count, &centre, [&](Index, Index) { return spread; });
    } else {
      const auto centre = vector_parameter<T, D, require_finite>({owner, "mean"}, mean);
      auto spread = to_matrix<T, D>({owner, "scatter"}, scatter, centre.size());
      require_semidefinite({owner, "scatter"}, spread);
      return MeanScatter(centre.size()).assigned(count, centre.data(), spread);
    }
  }

  /// The size of an observation.
  [[nodiscard]] Index dimension() const { return sums_.size(); }
  /// The total weight.
  [[nodiscard]] T count() const { return sums_.count(); }

  /// The weighted mean; undefined with no data.
  [[nodiscard]] auto mean() const {
    if (count() == 0) {
      undefined({owner, "the mean of the statistics"}, "they hold no data");
    }
    if constexpr (single) {
      return mean_less(0, 0);
    } else {
      return make_vector<T, D>(dimension(), [&](Index j) { return mean_less(0, j); });
    }
  }

  /// The mean of coordinate j less `origin`, with no rounding in between. There must be data.
  [[nodiscard]] T mean_less(T origin, Index j) const { return sums_.mean_less(origin, j); }

  /// The weighted sum of (x - mean)(x - mean)'.
  [[nodiscard]] auto scatter() const {
    if constexpr (single) {
      T result = 0;
      sums_.scatter(&result);
      return result;
    } else {
      Matrix<T, D> result;
      result.resize(dimension(), dimension());
      sums_.scatter(result.data());
      for (Index j = 0; j < dimension(); ++j) {
        for (Index i = 0; i < j; ++i) {
          result(i, j) = result(j, i);
        }
      }
      return result;
    }
  }

  /// The sums, by name: of the weights, of the observations less a centre, and of their products.
  [[nodiscard]] auto fields() const { return sums_.fields(); }
  static MeanScatter from_fields(const TwoParts<T>& count, const Vector<T, D>& centre,
                                 const TwoParts<Vector<T, D>>& sums,
                                 const TwoParts<Matrix<T, D>>& products, const Vector<T, D>& peak) {
    const Index size = centre.size();
    require_size({owner, "sums"}, sums.high.size(), size);
    require_size({owner, "peak"}, peak.size(), size);
    auto spread = to_matrix<T, D>({owner, "products"}, products.high, size);
    require_symmetric({owner, "products"}, spread, "symmetric");
    MeanScatter result(size);
    result.sums_.assign(
        count.weight_at({owner, "count"}),
        vector_parameter<T, D, require_finite>({owner, "centre"}, centre).data(),
        vector_parameter<T, D, require_non_negative>({owner, "peak"}, peak).data(),
        [&](Index j) { return sums.at({owner, "sums", j}, j); },
        [&](Index i, Index j) { return products.at({owner, "products"}, i, j); });
    if (count.high > 0) {
      spread -= (sums.high / count.high) * sums.high.transpose();
    } else {
      const T left = spread.cwiseAbs().maxCoeff() + sums.high.cwiseAbs().maxCoeff();
      require(left == 0, {owner, "a sum"}, left, "0 when count is 0");
    }
    spread.diagonal().array() += sqrt(epsilon<T>) * peak.array() + smallest_normal<T>;
    if (!factorise(spread)) {
      fail(ErrorKind::domain_error, owner, ": no observations have these sums and products");
    }
    return result;
  }

  [[nodiscard]] const CentredSums<T, D>& sums() const { return sums_; }
  [[nodiscard]] CentredSums<T, D>& sums() { return sums_; }

  /// Reads an observation as a padded vector.
  template <class X>
  CONJUGACY_INLINE Refusal read(const X& x, T* numbers) const {
    std::fill(numbers + dimension(), numbers + padded_size(dimension()), T{0});
    return read_checked<S>(
        x, dimension(), numbers, [](T entry) { return is_finite(entry); }, "finite");
  }

  template <class X>
  Refusal try_add(const X& x, T weight) {
    PaddedScratch<T, D> numbers(padded_size(dimension()));
    const Refusal refusal = read(x, numbers.data());
    return refusal ? refusal : sums_.try_add(numbers.data(), weight);
  }

  Refusal try_merge(const MeanScatter& other, T sign) {
    return other.dimension() == dimension() ? sums_.try_merge(other.sums_, sign)
                                            : Refusal::of_size(other.dimension(), dimension());
  }

  [[nodiscard]] BlockRows block_sizes() const {
    if (dimension() <= narrow_columns) {
      return {block_rows(dimension())};
    }
    const Index rows = dimension() > 8 && dimension() <= 32 ? 256 : 512;
    return {rows, rows};
  }
  template <Scalar Element>
  bool try_add_block(const Block<const Element>& block, bool removable) {
    return sums_.try_add_block(block, removable);
  }

  [[nodiscard]] T magnitude() const { return sums_.magnitude(); }
  void multiply(T factor) { sums_.multiply(factor); }

 private:
  template <std::invocable<Index, Index> F>
  MeanScatter assigned(T count, const T* mean, const F& scatter) && {
    for (Index j = 0; j < dimension(); ++j) {
      require(count > 0 || scatter(j, j) == 0, {owner, "scatter"}, scatter(j, j),
              "0 when count is 0");
    }
    if (count > 0) {
      const auto peak = make_vector<T, D>(dimension(), [&](Index j) { return scatter(j, j); });
      sums_.assign(
          {count}, mean, peak.data(), [](Index) { return Compensated<T>{}; },
          [&](Index i, Index j) { return Compensated<T>{scatter(i, j)}; });
    }
    return std::move(*this);
  }

  CentredSums<T, D> sums_;
};

}  // namespace conjugacy::detail
