#pragma once

#include <algorithm>
#include <span>

#include "conjugacy/inference/accumulators/linear_sums.hpp"
#include "conjugacy/inference/measurement.hpp"
#include "conjugacy/inference/traits.hpp"
#include "conjugacy/math/compensated_arrays.hpp"

namespace conjugacy::detail {

/// `{features, response}` in braces, held on the stack.
template <Scalar T, int D>
class ListedRow {
  Index size_;
  Scratch<T, vector_capacity<D>> numbers_;

 public:
  std::span<const T> features{numbers_.data(), static_cast<std::size_t>(size_)};
  T response;

  template <VectorLike X = BracedVector<T>, Number Y>
  ListedRow(const X& x, Y y)
      : size_(length({"LinearRegression", "the features"}, x)),
        numbers_(size_),
        response(static_cast<T>(y)) {
    read_vector({"LinearRegression", "the features"}, x, size_, numbers_.data());
  }
};

enum class Noise : bool { unknown, known };

/// The weighted sum of z z', over rows z = (features, response), for LinearRegression and
/// LinearGaussian. It is only ever used through its square root. Twice the digits make that root as
/// accurate as a QR factor, since squaring the condition number costs no more than they add; and
/// unlike a QR factor, they let a row be removed exactly.
template <Scalar T, int D, Noise Kind>
class LinearRows
    : public Accumulator<
          LinearRows<T, D, Kind>, T,
          std::conditional_t<Kind == Noise::known, Measurement<T, D>, ListedRow<T, D>>> {
  using Sum = Compensated<T>;
  static constexpr int wide = with_response<D>;
  using Entry = typename LinearRows::Accumulator::entry_type;

 public:
  static constexpr const char* owner = Kind == Noise::known ? "LinearGaussian" : "LinearRegression";
  using braced_type = OneOrMany<Entry, BracedVector<T>, BracedMatrix<T>>;
  /// Working memory for one padded row.
  using Numbers = PaddedScratch<T, wide>;

  LinearRows()
    requires(D > 0)
      : LinearRows(D) {}
  /// No observations, of `size` features or of a state of that size.
  explicit LinearRows(Index size)
      : products_(checked_size<D>({owner, "an observation"}, size) + 1),
        peaks_(Vector<T, wide>::Zero(size + 1)) {}

  /// The number of features, or the size of the state.
  [[nodiscard]] Index dimension() const { return products_.size() - 1; }
  /// The total weight.
  [[nodiscard]] T count() const { return count_.value(); }
  /// The weighted sum of log det(2 pi R) / 2.
  [[nodiscard]] T log_normaliser() const { return normaliser_.value(); }
  [[nodiscard]] Index stride() const { return products_.stride(); }

  /// Calls `visit(v)` for vectors whose outer products add up to the sum, less that of a row
  /// `without`.
  template <std::invocable<T*> Visit>
  void for_each_root(const Visit& visit, const T* without = nullptr) const {
    const Index n = products_.size();
    Scratch<T, 2 * vector_capacity<wide> * vector_capacity<wide>> memory(2 * n * n);
    const auto entry = [&](Index i, Index j) { return &memory[2 * (i + j * n)]; };
    for (Index j = 0; j < n; ++j) {
      for (Index i = j; i < n; ++i) {
        store_parts(entry(i, j), 1,
                    without == nullptr ? products_(i, j)
                                       : products_(i, j) - Sum::product(without[i], without[j]));
      }
    }
    Numbers root(n);
    for (Index j = 0; j < n; ++j) {
      const Sum pivot = load_parts<T>(entry(j, j), 1);
      if (!(pivot.high > 4 * static_cast<T>(n) * epsilon<T> * epsilon<T> * peaks_[j])) {
        continue;
      }
      const T scale = 1 / sqrt(pivot.high);
      std::fill_n(root.data(), j, T{0});
      root[j] = pivot.high * scale;
      for (Index k = j + 1; k < n; ++k) {
        root[k] = *entry(k, j) * scale;
        const Sum multiple = load_parts<T>(entry(k, j), 1) / pivot;
        for (Index i = k; i < n; ++i) {
          store_parts(entry(i, k), 1,
                      load_parts<T>(entry(i, k), 1) - multiple * load_parts<T>(entry(i, j), 1));
        }
      }
      visit(root.data());
    }
  }

  /// The sums, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"count">(two_parts(count_)), field<"products">(two_parts(products_)),
                      field<"log_normaliser">(two_parts(normaliser_)),
                      hidden_field<"peak">(peaks_)};
  }

  static LinearRows from_fields(const TwoParts<T>& count, const TwoParts<Matrix<T, wide>>& products,
                                const TwoParts<T>& normaliser, const Vector<T, wide>& peak) {
    auto lifted = to_matrix<T, wide>({owner, "products"}, products.high, peak.size());
    LinearRows result(peak.size() - 1);
    result.peaks_ = vector_parameter<T, wide, require_non_negative>({owner, "peak"}, peak);
    result.count_ = count.weight_at({owner, "count"});
    result.normaliser_ = normaliser.at({owner, "log_normaliser"});
    result.products_.update(
        [&](Index i, Index j) { return products.at({owner, "products"}, i, j); });
    require(count.high > 0 || lifted.isZero(0), {owner, "count"}, count.high,
            "above 0, since there are products");
    lifted.diagonal() += sqrt(epsilon<T>) * peak;
    require_semidefinite({owner, "products"}, lifted);
    return result;
  }

  /// Reads the features and the response as a padded row.
  template <class X>
  Refusal read(const X& x, T* row) const {
    std::fill(row + dimension(), row + stride(), T{0});
    return copy(x, dimension(), row, is_finite<T>);
  }

  template <class X>
  Refusal try_add(const X& x, T weight) {
    if constexpr (Kind == Noise::known) {
      if (x.refusal() || x.factor().rows() != products_.size()) {
        return x.refusal() ? x.refusal() : Refusal::of_size(x.factor().rows() - 1, dimension());
      }
      return add_rows(x.factor().data(), products_.size(), weight, x.log_normaliser());
    } else {
      Numbers row(stride());
      const Refusal refusal = read(x, row.data());
      return refusal ? refusal : add_rows(row.data(), 1, weight);
    }
  }

  /// Adds a batch, a block of rows at a time.
  template <PlainRange Data>
    requires(Kind == Noise::unknown && std::same_as<T, double>)
  void add_batch(Data& data) {
    constexpr Index block_rows = 128;
    const Index size = dimension();
    const Index step = stride();
    Scratch<T, block_capacity> rows(block_rows * step);
    std::fill_n(rows.data(), block_rows * step, T{0});
    Index first = 0;
    Index filled = 0;
    for (auto&& x : data) {
      copy(x, size, rows.data() + filled * step, [](T) {
        return true;
      }).raise_if_any({owner, "data", first + filled});
      if (++filled == block_rows) {
        add_block(rows.data(), std::exchange(filled, 0), std::exchange(first, first + block_rows));
      }
    }
    add_block(rows.data(), filled, first);
  }

  /// Why some rows, one after another, cannot be added with this weight.
  [[nodiscard]] Refusal check_rows(const T* rows, Index count, T weight) const {
    return check({weight}, peaks_, [&, n = products_.size()](Index j) {
      T square = 0;
      for (Index k = 0; k < count; ++k) {
        square += rows[j + k * n] * rows[j + k * n];
      }
      return square * weight;
    });
  }

  Refusal add_rows(const T* rows, Index count, T weight, T normaliser = 0) {
    if (const Refusal refusal = check_rows(rows, count, weight); refusal || weight == 0) {
      return refusal;
    }
    const Index n = products_.size();
    across_coordinates<T, wide>(n, [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      for (const T* z = rows; z < rows + count * n; z += n) {
        if (std::any_of(z, z + n, [](T entry) { return entry != 0; })) {
          const CompensatedColumn<T, wide> plain(n, [&](Index j) { return Sum{z[j]}; });
          const CompensatedColumn<T, wide> weighted(
              n, [&](Index j) { return Sum::product(z[j], weight); });
          products_.template add_outer<V>(weighted, plain);
        }
      }
    });
    finish({weight}, Sum::product(normaliser, weight));
    return {};
  }

  Refusal try_merge(const LinearRows& other, T sign) {
    if (other.dimension() != dimension()) {
      return Refusal::of_size(other.dimension(), dimension());
    }
    const Vector<T, wide> peaks = peaks_.cwiseMax(other.peaks_);
    const Refusal refusal = check(other.count_ * Sum{sign}, peaks,
                                  [&](Index j) { return sign * other.products_(j, j).high; });
    if (!refusal) {
      peaks_ = peaks;
      products_.update([&](Index i, Index j) {
        return sign > 0 ? products_(i, j) + other.products_(i, j)
                        : products_(i, j) - other.products_(i, j);
      });
      finish(other.count_ * Sum{sign}, other.normaliser_ * Sum{sign});
    }
    return refusal;
  }

  [[nodiscard]] T magnitude() const { return std::max(count(), 16 * peaks_.maxCoeff()); }

  void multiply(T factor) {
    count_ = scaled(count_, factor);
    normaliser_ = scaled(normaliser_, factor);
    peaks_ *= factor;
    products_.update([&](Index i, Index j) { return scaled(products_(i, j), factor); });
    finish({}, {});
  }

 private:
  template <class X, std::predicate<T> Valid>
  CONJUGACY_INLINE static Refusal copy(const X& x, Index size, T* row, const Valid& is_valid) {
    const auto of_parts = [&](const auto& features, auto response) CONJUGACY_INLINE_LAMBDA {
      row[size] = static_cast<T>(response);
      const Refusal refusal = read_checked<Shape::vector>(features, size, row, is_valid, "finite");
      return refusal || is_valid(row[size])
                 ? refusal
                 : Refusal::of_part(response, "its response, but that must be finite");
    };
    if constexpr (Paired<X>) {
      return of_parts(x.first, x.second);
    } else if constexpr (requires { x.features; }) {
      return of_parts(x.features, x.response);
    } else {
      static_assert(never<X>, "write {features, response}, or observations(X, y)");
      return {};
    }
  }

  /// A value that is not finite shows in its column's norm, and only then is it looked for.
  void add_block(T* rows, Index count, Index first) {
    const Index step = stride();
    const Index padded = round_up(count, 4);
    std::fill(rows + count * step, rows + padded * step, T{0});
    Numbers norms(step);
    across_coordinates<T, wide>(products_.size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      for (Index j = 0; j < step; j += width<V>) {
        V even = T{0};
        V odd = T{0};
        for (const T* z = rows + j; z < rows + padded * step; z += 2 * step) {
          even = mul_add(load<V>(z), load<V>(z), even);
          odd = mul_add(load<V>(z + step), load<V>(z + step), odd);
        }
        store(norms.data() + j, even + odd);
      }
    });
    const Sum weight{static_cast<T>(count)};
    if (const Refusal refusal = check(weight, peaks_, [&](Index j) { return norms[j]; })) {
      for (Index i = 0; i < count; ++i, rows += step) {
        const std::pair x{std::span(rows, rows + dimension()), rows[dimension()]};
        read(x, norms.data()).raise_if_any({owner, "data", first + i});
      }
      refusal.raise_if_any({owner, "data"});
    }
    std::transform(norms.data(), norms.data() + step, norms.data(), [](T x) { return sqrt(x); });
    across_coordinates<T, wide>(products_.size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      products_.template add_products<V>(rows, padded, norms.data());
    });
    finish(weight, {});
  }

  template <std::invocable<Index> F>
  [[nodiscard]] Refusal check(const Sum& weight, const Vector<T, wide>& peaks,
                              const F& change_of_square) const {
    Sum count = count_;
    Refusal refusal{change_weight(count, weight)};
    for (Index j = 0; j < products_.size() && !refusal; ++j) {
      const T square = products_(j, j).high + change_of_square(j);
      const T slack = 16 * removal_slack * peaks[j];
      refusal.kind = !is_finite(16 * square) ? Refusal::Kind::overflow
                     : square < -slack || (count.high == 0 && square > slack)
                         ? Refusal::Kind::absent
                         : Refusal::Kind::none;
    }
    return refusal;
  }

  void finish(const Sum& weight, const Sum& normaliser) {
    change_weight(count_, weight);
    normaliser_ += normaliser;
    for (Index j = 0; j < products_.size(); ++j) {
      peaks_[j] = std::max(peaks_[j], products_(j, j).high);
    }
    if (count_.high == 0) {
      products_.clear();
      peaks_.setZero();
      normaliser_ = {};
    }
  }

  Sum count_;
  Sum normaliser_;
  CompensatedTriangle<T, wide> products_;
  // The largest that each diagonal entry has been, which bounds its rounding.
  Vector<T, wide> peaks_;
};

}  // namespace conjugacy::detail
