#pragma once

#include "conjugacy/inference/blocks/block_products.hpp"
#include "conjugacy/inference/stores/triangle.hpp"
#include "conjugacy/math/gram_root.hpp"

namespace conjugacy::protocol {

/// Finite padded vectors, one after another.
template <Scalar T>
struct Rows {
  const T* data;
  Index count;
};

/// The store of the weighted sum of z z', over rows z = (D features, a response). An entry is some
/// `Rows`. It is only ever used through its square root; unlike a QR factor, it lets a row be
/// removed exactly.
template <Scalar T, int D>
class Products {
  static constexpr int wide = detail::one_more<D>;
  using Sum = detail::Compensated<T>;
  using Change = detail::Change<T>;
  using Fault = detail::Fault;

 public:
  static constexpr int fixed_size = D;

  explicit Products(Index features) : triangle_(features + 1) {}

  /// The number of features.
  [[nodiscard]] Index dimension() const { return triangle_.size() - 1; }
  /// The sum.
  [[nodiscard]] const detail::Triangle<T, wide>& gram() const { return triangle_; }
  [[nodiscard]] const detail::Triangle<T, wide>& products() const { return triangle_; }
  /// Entry i of row k.
  [[nodiscard]] Sum coordinate(const Rows<T>& rows, Index k, Index i) const {
    return {rows.data[k * triangle_.stride() + i]};
  }
  /// The sum as a removal would leave it.
  [[nodiscard]] auto gram_without(const Rows<T>& rows, const Change& change, bool vanishes,
                                  bool empties) const {
    const auto z = [this, rows](Index k, Index i) { return coordinate(rows, k, i); };
    return detail::GramWithout<T, detail::Triangle<T, wide>, decltype(z)>{
        triangle_, change, rows.count, z, vanishes, empties};
  }

  /// Adds the rows of a block. False, with nothing changed, if one is not finite.
  template <bool Given>
  bool add_block(const detail::Block<const T>& block, const detail::RowWeights<T, Given>& weights) {
    const Index n = triangle_.size();
    const Index step = triangle_.stride();
    detail::PaddedSquares<T, wide, 2> found(2 * n * step);
    detail::PaddedScratch<T, wide> squares(n);
    std::fill_n(found.data(), 2 * n * step, T{0});
    detail::block_products(block, weights, squares.data(), found.data(), step);
    for (Index j = 0; j < n; ++j) {
      if (!((triangle_.square(j) + squares[j]) * detail::headroom < detail::largest<T>)) {
        return false;
      }
    }
    for (Index j = 0; j < n; ++j) {
      triangle_.add_doubt(j,
                          triangle_.rounding(j, T{squares[j] / 3 * detail::exact_sum_roundings}));
    }
    triangle_.add_entries([&]<detail::Lanes V>(Index i, Index j) CONJUGACY_INLINE_LAMBDA {
      return detail::load_parts<V>(&found[2 * j * step + i], step);
    });
    return true;
  }

  // What `Accumulator` asks of a store.

  template <detail::Kernel K>
  [[nodiscard]] CONJUGACY_INLINE auto run(const K& kernel) const {
    return detail::across_coordinates<T, wide>(triangle_.size(), kernel);
  }

  template <detail::Lanes V>
  [[nodiscard]] CONJUGACY_INLINE Fault check(const Rows<T>& rows, const Change& change,
                                             bool empties) const {
    return check_squares<V>(change, empties, [&](Index j) CONJUGACY_INLINE_LAMBDA {
      V term = T{0};
      for (Index k = 0; k < rows.count; ++k) {
        const V z = detail::load<V>(rows.data + k * triangle_.stride() + j);
        term = detail::mul_add(V(z * change.weight.high), z, term);
      }
      return term;
    });
  }

  template <detail::Lanes V>
  CONJUGACY_INLINE void add(const Rows<T>& rows, const Change& change) {
    detail::CompensatedColumn<T, wide> z(triangle_.size());
    detail::CompensatedColumn<T, wide> weighted(triangle_.size());
    for (Index k = 0; k < rows.count; ++k) {
      for (Index j = 0; j < triangle_.size(); j += detail::width<V>) {
        const detail::Compensated<V> part{detail::load<V>(rows.data + k * triangle_.stride() + j)};
        z.set(j, part);
        weighted.set(j, change.times(part));
      }
      triangle_.template add_row<V>(weighted, z, change);
    }
  }

  Fault merge(const Products& other, const Change& change, bool empties) {
    const Fault fault = check_squares<T>(
        change, empties, [&](Index j) { return other.triangle_.square(j) * change.weight.high; },
        &other);
    triangle_.merge(other.triangle_, change);
    return fault;
  }

  bool scale(T factor) { return triangle_.scale(factor); }
  void clear(bool /*after_exact_changes*/) { triangle_.clear(); }
  void dissolve() { triangle_.dissolve(); }

  /// A feature that has left the rows is for the prior to judge.
  [[nodiscard]] bool is_within(T share) const {
    bool within = true;
    for (Index j = 0; j < triangle_.size(); ++j) {
      const T square = triangle_.square(j);
      within = within && (triangle_.doubt(j) <= share * square ||
                          (j < dimension() && square <= triangle_.doubt(j)));
    }
    return within;
  }

  [[nodiscard]] auto fields() const {
    return std::make_tuple(field<"products">(triangle_.saved()));
  }
  static Products from_fields(const char* owner,
                              const typename detail::Triangle<T, wide>::Saved& saved) {
    const Index size = detail::checked_size<D>({owner, "a row"}, saved.high.rows() - 1) + 1;
    auto triangle = detail::Triangle<T, wide>::restored({owner, "products"}, saved, size);
    Products result(size - 1);
    result.triangle_ = std::move(triangle);
    return result;
  }

  /// Refuses saved sums that no rows give. After a removal, it is for a prior to judge them.
  void validate(const char* owner, bool after_removal) const {
    if (auto sums = triangle_.saved().high; !after_removal) {
      detail::require_semidefinite({owner, "products"}, sums);
    }
  }

 private:
  /// Refuses terms for the diagonal that overflow it, or that remove what was never added.
  template <detail::Lanes V, std::invocable<Index> F>
  CONJUGACY_INLINE Fault check_squares(const Change& change, bool empties, const F& term_at,
                                       const Products* other = nullptr) const {
    unsigned refused = 0;
    unsigned doubted = 0;
    for (Index j = 0; j < triangle_.size(); j += detail::width<V>) {
      const V term = term_at(j);
      const V square = triangle_.template square<V>(j) + term;
      V slack = triangle_.slack(j, term, change);
      if (other != nullptr) {
        slack = slack + other->triangle_.template doubt<V>(j);
      }
      refused |=
          !change.removes()
              ? detail::failing_lanes<V>(square < detail::largest<T> / detail::headroom)
              : detail::failing_lanes<V>((empties ? detail::abs(square) : V(-square)) < slack);
      doubted |= change.removes() ? triangle_.doubted(j, term, square, change) : 0;
    }
    return detail::fault_of(change, refused, doubted);
  }

  detail::Triangle<T, wide> triangle_;
};

}  // namespace conjugacy::protocol
