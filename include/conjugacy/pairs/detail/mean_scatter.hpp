#pragma once

#include "conjugacy/inference/stores/centred_products.hpp"
#include "conjugacy/inference/summary.hpp"
#include "conjugacy/pairs/detail/normal_update.hpp"

// The mean and the scatter that `CentredProducts` hold: for formulas, and for users.

namespace conjugacy::detail {

/// Those of one coordinate.
template <Lanes V>
struct MeanScatter {
  V weight;
  V centre;
  V offset;   // of the mean from the centre
  V scatter;  // which rounding may take below 0

  /// Coordinate j of a store.
  template <int D>
  CONJUGACY_INLINE static MeanScatter of(const protocol::CentredProducts<V, D>& store,
                                         Index j = 0) {
    const Compensated<V> offset = store.offset(j);
    return {store.weight(), store.centre()[j], offset.high,
            (store.products().entry(j, j) - offset * store.sum(j)).high};
  }

  [[nodiscard]] CONJUGACY_INLINE MeanUpdate<V> with(Lane<V> gamma, Lane<V> delta) const {
    return {gamma, delta, weight, centre, offset};
  }
  /// The sum of squares about the new mean: scatter + gamma n (mean - delta)^2 / (gamma + n).
  [[nodiscard]] CONJUGACY_INLINE V squares(const MeanUpdate<V>& update) const {
    return detail::max(scatter, Lane<V>{0}) + update.gap_weight() * update.gap() * update.gap();
  }
};

/// The whole scatter matrix.
template <Scalar T, int D>
Matrix<T, D> scatter_matrix(const protocol::CentredProducts<T, D>& store) {
  const Index n = store.dimension();
  const CompensatedColumn<T, D> offsets(n, [&](Index j) { return -store.offset(j); });
  const CompensatedColumn<T, D> sums(n, [&](Index j) { return store.sum(j); });
  Matrix<T, D> result;
  result.resize(n, n);
  store.products().sums().write_sum(result.data(), {offsets, sums});
  for (Index j = 0; j < n; ++j) {
    result(j, j) = std::max(result(j, j), T{0});
    for (Index i = 0; i < j; ++i) {
      result(i, j) = result(j, i);
    }
  }
  return result;
}

/// The errors of the posterior of one number, whose sum of squares starts from `spread`.
template <class Held, Scalar T>
CONJUGACY_INLINE Errors<T> scalar_normal_errors(const Held& held, T gamma, T delta, T spread,
                                                T dof) {
  const auto data = MeanScatter<T>::of(held.store);
  const auto update = data.with(gamma, delta);
  const T doubt = held.store.doubt_about((update.mean() - Compensated<T>{data.centre}).high, 0);
  return normal_errors<T>(held.store.doubt(0, 0) / (gamma + data.weight),
                          abs(doubt) / (spread + data.squares(update)), dof, held.sums[0]);
}

/// Adds the checked mean and scatter to the statistics `Base`, of numbers or of vectors.
template <class Base, Shape S>
class WithMoments : public Base {
  using T = typename Base::sums_type::scalar_type;
  static constexpr int fixed_size = Base::store_type::fixed_size;

 public:
  using Base::Base;

  /// The weighted mean; undefined with no data.
  [[nodiscard]] auto mean() const {
    if (weight() == 0) {
      undefined({Base::summary_type::owner, "the mean of the statistics"}, "they hold no data");
    }
    if constexpr (S == Shape::scalar) {
      return mean_at(0);
    } else {
      return make_vector<T, fixed_size>(this->dimension(), [&](Index j) { return mean_at(j); });
    }
  }

  /// The weighted sum of (x - mean)(x - mean)'.
  [[nodiscard]] auto scatter() const {
    Matrix<T, fixed_size> result = scatter_matrix(store());
    for (Index j = 0; j < this->dimension(); ++j) {
      const T doubt = store().doubt_about(store().offset(j).high, j);
      if (result(j, j) <= doubt && fingerprints(j).are_constant()) {
        result.row(j).setZero();
        result.col(j).setZero();
      } else {
        this->require_digits(
            doubt <= reading_tolerance * result(j, j) && store().doubt(0, 0) <= store().weight(),
            "the scatter");
      }
    }
    if constexpr (S == Shape::scalar) {
      return result(0, 0);
    } else {
      return result;
    }
  }

 protected:
  /// The total weight, times precision.
  [[nodiscard]] T weight() const {
    this->require_digits(
        store().doubt(0, 0) <= reading_tolerance * store().weight() || this->count() == 0,
        "the total weight");
    return store().weight();
  }

 private:
  [[nodiscard]] const auto& store() const { return protocol::held(*this).store; }

  [[nodiscard]] Fingerprints<T> fingerprints(Index j) const {
    return store().fingerprints(j, protocol::held(*this).history.observation_count);
  }

  /// Its digits are counted from itself, or from the deviation of the data if that is larger.
  [[nodiscard]] T mean_at(Index j) const {
    const auto own = MeanScatter<T>::of(store(), j);
    const T mean = (Compensated<T>{own.centre} + store().offset(j)).high;
    const T doubt = abs(store().doubt_about(own.offset, j));
    const T error = sqrt(store().doubt(0, 0) / own.weight) * sqrt(doubt / own.weight);
    if (abs(mean) <= error && fingerprints(j).are_zero()) {
      return 0;
    }
    const T deviation = sqrt(std::max<T>(own.scatter - doubt, 0) / own.weight);
    this->require_digits(error <= reading_tolerance * std::max<T>(abs(mean), deviation),
                         "the mean");
    return mean;
  }
};

/// The count, mean and scatter of numbers, or of vectors.
template <Scalar T, int D, Shape S>
struct NormalSums
    : WithMoments<
          Summary<NormalSums<T, D, S>, std::conditional_t<S == Shape::scalar, T, BracedVector<T>>,
                  Sums<T>, protocol::CentredProducts<T, D>>,
          S> {
  using NormalSums::WithMoments::WithMoments;
  static constexpr const char* owner = S == Shape::scalar ? "Normal" : "MultivariateNormal";

  /// From a total weight, a mean, and the sum of weighted squares about that mean.
  template <class Mean = BracedVector<T>, class Scatter = BracedMatrix<T>>
  static NormalSums from_moments(T count, const Mean& mean, const Scatter& scatter) {
    require_non_negative({owner, "count"}, count);
    Vector<T, D> centre;
    Matrix<T, D> spread;
    if constexpr (S == Shape::scalar) {
      centre[0] = require_finite({owner, "mean"}, static_cast<T>(mean));
      spread[0] = require_non_negative({owner, "scatter"}, static_cast<T>(scatter));
    } else {
      centre = vector_parameter<T, D, require_finite>({owner, "mean"}, mean);
      spread = to_matrix<T, D>({owner, "scatter"}, scatter, centre.size());
      require_semidefinite({owner, "scatter"}, spread);
    }
    const T most = spread.diagonal().maxCoeff();
    require(count > 0 || most == 0, {owner, "scatter"}, most, "0 when count is 0");
    NormalSums result(centre.size());
    if (count > 0) {
      result.start_from(count).store.assign(count, centre.data(), spread);
    }
    return result;
  }

  template <class X>
  CONJUGACY_INLINE static auto read(const X& x, Index size) {
    if constexpr (S == Shape::scalar) {
      return NormalSums::Summary::read(x, size);
    } else {
      return PaddedRow<T, D>(x, size, finite, "finite");
    }
  }
  using NormalSums::Summary::check;
  static Refusal check(T x) { return is_finite(x) ? Refusal{} : Refusal::of_value(x, "finite"); }
  static protocol::Point<T> entry(const T& x) { return {&x}; }
  static protocol::Point<T> entry(const PaddedRow<T, D>& x) { return {x.numbers.data()}; }
  static auto keep(const auto& x, Index size) {
    if constexpr (S == Shape::scalar) {
      return read(x, size);
    } else {
      return read(x, size).vector();
    }
  }

  static void validate(const Sums<T>& sums, const protocol::CentredProducts<T, D>& store) {
    const Tally<T> weight{{store.weight()}, store.doubt(0, 0)};
    require_total({owner, "count"}, sums[0], &weight, 1);
  }

  /// `float` is widened as it is loaded.
  template <Number Element>
  using block_type =
      std::conditional_t<std::same_as<Element, float> && std::same_as<T, double>, float, T>;
  static BlockRows block_rows(Index size, bool removable) {
    return protocol::CentredProducts<T, D>::block_rows(size, removable);
  }
  static bool add_block(auto& store, Tally<T>* /*sums*/, const auto& block, const auto& weights,
                        bool removable) {
    return store.add_block(block, weights, removable);
  }
};

}  // namespace conjugacy::detail
