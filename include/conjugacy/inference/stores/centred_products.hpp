#pragma once

#include "conjugacy/batch/input.hpp"
#include "conjugacy/inference/blocks/block_moments.hpp"
#include "conjugacy/inference/stores/fingerprints.hpp"
#include "conjugacy/inference/stores/triangle.hpp"

namespace conjugacy::protocol {

/// A finite padded vector, whose weight is to be multiplied by a precision.
template <Scalar T>
struct Point {
  const T* data;
  T precision = 1;
};

/// The store of the weighted sums of 1, d and d d', where d is a `Point` less a centre. Together
/// they are a `Gram` of the rows (1, d). The centre follows the mean, so the scatter about the mean
/// is most of the sum of d d', and costs few digits to find.
template <Scalar T, int D>
class CentredProducts {
  using Sum = detail::Compensated<T>;
  using Column = detail::CompensatedColumn<T, D>;
  using Change = detail::Change<T>;
  using Fault = detail::Fault;
  using Triangle = detail::Triangle<T, D>;

 public:
  static constexpr int fixed_size = D;

  explicit CentredProducts(Index size) : vectors_(size), products_(size) {}

  /// The size of a point.
  [[nodiscard]] CONJUGACY_INLINE Index dimension() const { return vectors_.size(); }
  /// The total weight, times precision.
  [[nodiscard]] CONJUGACY_INLINE T weight() const { return weight_.high; }
  /// What d is measured from.
  [[nodiscard]] CONJUGACY_INLINE const T* centre() const { return vectors_[centres]; }
  /// The sums of d from coordinate j on.
  template <detail::Lanes V = T>
  [[nodiscard]] CONJUGACY_INLINE detail::Compensated<V> sum(Index j) const {
    return detail::load_parts<V>(vectors_[sums] + j, vectors_.stride());
  }
  /// The sums of d d'.
  [[nodiscard]] const Triangle& products() const { return products_; }
  /// The mean less the centre; 0 with no data.
  [[nodiscard]] CONJUGACY_INLINE Sum offset(Index j) const {
    return weight() > 0 ? sum(j) / weight_ : Sum{};
  }
  /// The fingerprints of coordinate j, over that many observations.
  [[nodiscard]] detail::Fingerprints<T> fingerprints(Index j, T observation_count) const {
    return {observation_count, vectors_[prints][j], vectors_[prints + 1][j]};
  }

  /// The `Gram` of the rows (1, d).
  [[nodiscard]] const CentredProducts& gram() const { return *this; }
  [[nodiscard]] CONJUGACY_INLINE Sum entry(Index i, Index j) const {
    return j > 0 ? products_.entry(i - 1, j - 1) : i > 0 ? sum(i - 1) : weight_;
  }
  [[nodiscard]] CONJUGACY_INLINE T doubt(Index i, Index j) const {
    return j > 0 ? products_.doubt(i - 1, j - 1) : i > 0 ? vectors_[doubts][i - 1] : weight_doubt_;
  }
  /// Entry i of a point's row.
  [[nodiscard]] Sum coordinate(const Point<T>& x, Index /*row*/, Index i) const {
    return i == 0 ? Sum{1} : Sum::sum(x.data[i - 1], -centre()[i - 1]);
  }
  /// The `Gram` as a removal would leave it.
  [[nodiscard]] auto gram_without(const Point<T>& x, const Change& change, bool vanishes,
                                  bool empties) const {
    const auto z = [this, x](Index k, Index i) { return coordinate(x, k, i); };
    const Change own = weighted(change, x.precision);
    return detail::GramWithout<T, CentredProducts, decltype(z)>{
        *this, own, 1, z, vanishes || (weight_ + own.weight).high <= 0, empties};
  }
  /// The doubt in the sum of (d - from)^2 over coordinate j.
  [[nodiscard]] T doubt_about(T from, Index j) const {
    const T cross = vectors_[doubts][j];
    return products_.doubt(j) + from * (from * weight_doubt_ - 2 * cross) +
           4 * detail::epsilon<T> * abs(from * cross);
  }

  /// Starts from a weight above 0, a mean and a scatter, each of which has been rounded.
  template <std::invocable<Index, Index> F>
  void assign(T total, const T* mean, const F& scatter) {
    weight_ = {total};
    products_.add_entries([&]<detail::Lanes V>(Index i, Index j) CONJUGACY_INLINE_LAMBDA {
      std::array<T, detail::width<V>> lanes{};
      for (Index k = std::max(i, j); k < std::min(i + detail::width<V>, dimension()); ++k) {
        lanes.data()[k - i] = scatter(k, j);
      }
      return detail::Compensated<V>{detail::load<V>(lanes.data())};
    });
    for (Index j = 0; j < dimension(); ++j) {
      const T spread = sqrt(scatter(j, j) / total);
      const T of_sum = detail::epsilon<T> * total * abs(mean[j]) / 2;
      const T print = detail::fingerprint(mean[j]);
      vectors_[centres][j] = mean[j];
      vectors_[prints][j] = total * print;
      vectors_[prints + 1][j] = total * (print * print + (spread > 0 ? 1 : 0));
      products_.add_doubt(j, detail::epsilon<T> * scatter(j, j) + of_sum * spread);
      weight_doubt_ = std::max<T>(weight_doubt_, spread > 0 ? T{of_sum / spread} : T{0});
    }
  }

  /// The rows that a block should have.
  [[nodiscard]] static detail::BlockRows block_rows(Index size, bool removable) {
    if (size <= detail::narrow_columns) {
      return {detail::block_rows(size), removable ? detail::block_rows(size) : 4096};
    }
    const Index rows = size > 8 && size <= 32 ? 256 : 512;
    return {rows, rows};
  }

  /// Adds rows by plain sums. False, with the value unchanged, if they must be added one at a time:
  /// one is not finite, or they are `removable` and those sums would be too coarse.
  template <Scalar Element, bool Given>
  bool add_block(const detail::Block<const Element>& block,
                 const detail::RowWeights<T, Given>& weights, bool removable) {
    if ((removable && block.rows < 2 * detail::granule) || weight() + weights.most == 0) {
      return false;
    }
    const Index n = dimension();
    const Index stride = products_.stride();
    const T total = weight() + weights.total.value();
    const Index columns = n <= detail::narrow_columns ? n : detail::round_up(n, 4);
    detail::Scratch<T, 1024> memory((columns + 2) * stride);
    T* const origin = memory.data();
    const detail::MomentTargets<T> found{origin + stride, origin + 2 * stride, stride};
    std::fill_n(found.products, columns * stride, T{0});
    for (Index j = 0; j < n; ++j) {
      origin[j] = weight() > 0 ? centre()[j] : detail::first_guess<T>(block.column(j), block.rows);
    }
    for (int attempt = 0; attempt < 4 && std::all_of(origin, origin + n, can_be_centre);
         ++attempt) {
      if (!std::equal(origin, origin + n, centre())) {
        recentre(origin);
      }
      detail::block_moments<D>(block, origin, weights, found);
      for (Index j = 0; j < n; ++j) {
        const T square = products_.square(j) + found.products[j + j * stride];
        const T drift = (sum(j).high + found.sums[j]) / total;
        if (!(square * detail::headroom < detail::largest<T>)) {
          return false;
        }
        if (2 * drift * drift * total > square && weights.most > 0) {
          origin[j] =
              detail::coarse<T>(origin[j] + drift, sqrt(abs(square / total - drift * drift)));
        }
      }
      if (std::equal(origin, origin + n, centre())) {
        return accept(block, weights, found, removable);
      }
    }
    return false;
  }

  // What `Accumulator` asks of a store.

  template <detail::Kernel K>
  [[nodiscard]] CONJUGACY_INLINE auto run(const K& kernel) const {
    return detail::across_coordinates<T, D>(dimension(), kernel);
  }

  template <detail::Lanes V>
  [[nodiscard]] CONJUGACY_INLINE Fault check(const Point<T>& x, const Change& change,
                                             bool empties) const {
    const T w = change.weight.high * x.precision;
    Objections found{detail::is_finite(T{weight() + w}) ? 0U : 1U};
    for (Index j = 0; j < dimension(); j += detail::width<V>) {
      const V value = detail::load<V>(x.data + j);
      const V gap = value - detail::load<V>(centre() + j);
      if (change.removes()) {
        check_removal<V>(j, w, V(gap * w), V(gap * w * gap), change, empties, found);
      } else {  // a heavier point becomes the centre
        const T moved = detail::min(w, T{dominance * weight()});
        found.refused |= too_large<V>(j, detail::max(V(value * value), V(gap * moved * gap)));
      }
    }
    return detail::fault_of(change, found.refused, found.doubted);
  }

  template <detail::Lanes V>
  CONJUGACY_INLINE void add(const Point<T>& x, const Change& given) {
    const Change change = weighted(given, x.precision);
    const T w = change.weight.high;
    if (w > dominance * weight()) [[unlikely]] {
      recentre(x.data);
    }
    const T sign = given.removes() ? -1 : 1;
    Column gap(dimension());
    Column scaled(dimension());
    for (Index j = 0; j < dimension(); j += detail::width<V>) {
      using detail::load;
      const V value = load<V>(x.data + j);
      const auto d = detail::Compensated<V>::sum(value, -load<V>(centre() + j));
      const auto term = change.times(d);
      const V print = detail::fingerprint(value);
      gap.set(j, d);
      scaled.set(j, term);
      set_sum(j, sum<V>(j) + term);
      increase(doubts, j, V(term.high * -change.doubt));
      increase(prints, j, V(print * sign));
      increase(prints + 1, j, V(print * sign * print));
    }
    products_.template add_row<V>(scaled, gap, change);
    weight_doubt_ =
        detail::bound_after<T>(weight_doubt_, rounding(abs(w)), change.correlated_steps()) -
        change.doubt * w;
    weight_ += change.weight;
    settle<V>();
  }

  Fault merge(const CentredProducts& other, const Change& change, bool empties) {
    if (!change.removes() && other.weight() > weight()) {  // the lighter moves to the heavier
      recentre(other.centre());
    }
    CentredProducts moved = other;
    moved.recentre(centre());
    const T w = change.weight.high * moved.weight();
    weight_doubt_ += moved.weight_doubt_ + rounding(abs(w)) - change.doubt * w;
    Objections found{detail::is_finite(T{weight() + w}) ? 0U : 1U};
    for (Index j = 0; j < dimension(); ++j) {
      const Sum term = change.times(moved.sum(j));
      const T square = change.weight.high * moved.products_.square(j);
      if (change.removes()) {
        check_removal<T>(j, w, term.high, square, change, empties, found,
                         2 * moved.products_.doubt(j));
      } else {
        found.refused |= too_large<T>(j, square);
      }
      set_sum(j, sum(j) + term);
      increase(doubts, j, T{moved.vectors_[doubts][j] - change.doubt * term.high});
      increase(prints, j, T{change.weight.high * moved.vectors_[prints][j]});
      increase(prints + 1, j, T{change.weight.high * moved.vectors_[prints + 1][j]});
    }
    products_.merge(moved.products_, change);
    weight_ += change.times(moved.weight_);
    settle<T>();
    return detail::fault_of(change, found.refused, 0);
  }

  bool scale(T factor) {
    weight_doubt_ = (weight_doubt_ + rounding(0)) * factor;
    weight_ = weight_.scaled(factor);
    for (Index j = 0; j < dimension(); ++j) {
      set_sum(j, sum(j).scaled(factor));
    }
    Vector<T>::Map(vectors_[doubts], dimension()) *= factor;
    const bool fits = products_.scale(factor) && detail::is_finite(weight());
    if (weight() < detail::smallest_normal<T>) {
      dissolve();
    }
    return fits;
  }

  void clear(bool /*after_exact_changes*/) {
    weight_ = {};
    weight_doubt_ = 0;
    vectors_.clear();
    products_.clear();
  }

  [[nodiscard]] bool is_within(T share) const {
    bool within = weight_doubt_ <= share * weight();
    for (Index j = 0; j < dimension(); ++j) {
      within = within && products_.doubt(j) <= share * products_.square(j);
    }
    return within;
  }

  void dissolve() {
    weight_doubt_ += abs(std::exchange(weight_, {}).high);
    std::fill_n(vectors_[sums], 2 * vectors_.stride(), T{0});
    products_.dissolve();
  }

  /// The sums of d, as three vectors.
  using SavedSums = detail::SavedParts<Vector<T, D>>;

  [[nodiscard]] auto fields() const {
    const auto each = [&](Index place) {
      return Vector<T, D>(Vector<T, D>::Map(vectors_[place], dimension()));
    };
    Eigen::Matrix<T, 2, D> both(2, dimension());
    both << each(prints).transpose(), each(prints + 1).transpose();
    return std::tuple{field<"weight">(detail::Tally<T>{weight_, weight_doubt_}),
                      field<"centre">(each(centres)),
                      field<"sums">(SavedSums{each(sums), each(sums + 1), each(doubts)}),
                      field<"products">(products_.saved()),
                      detail::hidden_field<"fingerprints">(std::move(both))};
  }

  static CentredProducts from_fields(const char* owner, const detail::Tally<T>& total,
                                     const Vector<T, D>& origin, const SavedSums& saved,
                                     const typename Triangle::Saved& products,
                                     const Eigen::Matrix<T, 2, D>& both) {
    const Index n = detail::checked_size<D>({owner, "centre"}, origin.size());
    for (const Index found :
         {saved.high.size(), saved.low.size(), saved.error.size(), both.cols()}) {
      detail::require_size({owner, "a vector of sums"}, found, n);
    }
    total.validate({owner, "weight"});
    auto triangle = Triangle::restored({owner, "products"}, products, n);
    CentredProducts result(n);
    result.products_ = std::move(triangle);
    result.weight_ = total.sum;
    result.weight_doubt_ = total.error;
    for (Index j = 0; j < n; ++j) {
      result.vectors_[centres][j] = detail::require_finite({owner, "centre", j}, origin[j]);
      result.set_sum(j, detail::saved_parts({owner, "sums", j}, saved.high[j], saved.low[j]));
      result.vectors_[doubts][j] = saved.error[j];
      result.vectors_[prints][j] = detail::require_finite({owner, "fingerprints", j}, both(0, j));
      result.vectors_[prints + 1][j] =
          detail::require_finite({owner, "fingerprints", j}, both(1, j));
    }
    return result;
  }

  /// Refuses saved sums whose variance is plainly negative.
  void validate(const char* owner, bool /*after_removal*/) const {
    for (Index j = 0; j < dimension(); ++j) {
      const T rest = sum(j).high;
      const T slack = 0x1p-20 * products_.square(j) + 16 * products_.doubt(j) +
                      sqrt(detail::smallest_normal<T>);
      const T left = weight() + 16 * weight_doubt_ + detail::smallest_normal<T>;
      if (!(rest / left * rest <= products_.square(j) + slack)) {
        detail::fail(ErrorKind::domain_error, owner,
                     ": no observations have these sums and products");
      }
    }
  }

 private:
  // The places in `vectors_`. The sums and the fingerprints take two each.
  static constexpr Index centres = 0;
  static constexpr Index sums = 1;
  static constexpr Index doubts = 3;
  static constexpr Index prints = 4;
  static constexpr Index places = 6;
  static constexpr int dominance = 16;

  /// A posterior squares the distance from the centre to the prior's mean.
  static bool can_be_centre(T x) { return x * x * detail::headroom < detail::largest<T>; }

  [[nodiscard]] CONJUGACY_INLINE Change weighted(Change change, T precision) const {
    change.weight = precision == 1 ? change.weight : change.weight.scaled(precision);
    change.count = weight();
    return change;
  }

  [[nodiscard]] CONJUGACY_INLINE T rounding(T term) const {
    return detail::epsilon<T> * detail::epsilon<T> * (weight() + term);
  }

  template <detail::Lanes V>
  CONJUGACY_INLINE void set_sum(Index j, const detail::Compensated<V>& x) {
    detail::store_parts(vectors_[sums] + j, vectors_.stride(), x);
  }
  template <detail::Lanes V>
  CONJUGACY_INLINE void increase(Index place, Index j, const V& x) {
    detail::store(vectors_[place] + j, V(detail::load<V>(vectors_[place] + j) + x));
  }

  /// The lanes whose square would overflow with this term.
  template <detail::Lanes V>
  [[nodiscard]] CONJUGACY_INLINE unsigned too_large(Index j, const V& term) const {
    return detail::failing_lanes<V>(products_.template square<V>(j) + term <
                                    detail::largest<T> / detail::headroom);
  }

  struct Objections {
    unsigned refused = 0;
    unsigned doubted = 0;
  };

  /// Refuses the lanes where these terms for the weight, the sum and the square would leave a
  /// negative variance, and so remove what was never added.
  template <detail::Lanes V>
  CONJUGACY_INLINE void check_removal(Index j, T w, const V& term, const V& squared,
                                      const Change& change, bool empties, Objections& found,
                                      T more_slack = 0) const {
    const T doubt = weight_doubt_ - change.doubt * w;
    const T left =
        (weight() + w) + (2 * doubt - detail::removal_slack * w + detail::smallest_normal<T>);
    const V rest = sum<V>(j).high + term;
    const V square = products_.template square<V>(j) + squared;
    const V scatter = square - rest * (1 / left) * rest;
    const unsigned doubted =
        products_.doubted(j, squared, V(scatter - square * T{0x1p-20}), change);
    if (doubted != 0 || empties || !(doubt < change.negligible_share() * (weight() + 1.001 * w)))
        [[unlikely]] {
      const V slack = products_.slack(j, squared, change) + more_slack;
      found.doubted = 1;
      found.refused |= detail::failing_lanes<V>(-scatter < slack) | (left > 0 ? 0U : 1U) |
                       (empties ? detail::failing_lanes<V>(square < slack) : 0U);
    }
  }

  /// Finishes a change. The centre moves once the mean is over sqrt(3) deviations from it.
  template <detail::Lanes V>
  CONJUGACY_INLINE void settle() {
    unsigned drifted = weight() > 0 ? 0 : 1;
    const T inverse = T{4} / 3 / weight();
    for (Index j = 0; j < dimension(); j += detail::width<V>) {
      const V square = products_.template square<V>(j) + products_.template doubt<V>(j);
      const V rest = sum<V>(j).high;
      drifted |=
          detail::failing_lanes<V>(rest * inverse * rest < square + detail::smallest_normal<T>);
    }
    if (drifted != 0) [[unlikely]] {
      follow_mean();
    }
  }

  CONJUGACY_NOINLINE void follow_mean() {
    if (!(weight() > 0)) {
      dissolve();
      return;
    }
    detail::PaddedScratch<T, D> mean(dimension());
    for (Index j = 0; j < dimension(); ++j) {
      const T drift = sum(j).high / weight();
      mean[j] = centre()[j] + drift;
      // A negative variance that a removal was allowed to leave shows an error of that size.
      const T deficit = (offset(j) * sum(j) - products_.entry(j, j)).high;
      products_.add_doubt(j, std::max<T>(deficit - doubt_about(drift, j), 0));
    }
    if (std::all_of(mean.data(), mean.data() + dimension(), can_be_centre)) {
      recentre(mean.data());
    }
  }

  /// With h = old centre - new, a sum s becomes s + n h, and the products gain s h' + h (s + n h)'.
  /// The doubts move alike.
  CONJUGACY_NOINLINE void recentre(const T* moved) {
    const Index n = dimension();
    if (weight() + weight_doubt_ > 0 && !std::equal(moved, moved + n, centre())) {
      const Column before(n, [&](Index j) { return sum(j); });
      const Column h(n, [&](Index j) { return Sum::sum(centre()[j], -moved[j]); });
      const Column after(n, [&](Index j) { return before[j] + weight_ * h[j]; });
      T* const cross = vectors_[doubts];
      for (Index j = 0; j < n; ++j) {
        const T shifted = h[j].high * weight_doubt_ * h[j].high;
        products_.add_doubt(j, 2 * products_.rounding(j, T{weight() * h[j].high * h[j].high}) +
                                   4 * detail::epsilon<T> * (products_.doubt(j) + shifted));
      }
      products_.add_doubts([&](Index i, Index j) {
        return cross[i] * h[j].high + h[i].high * (cross[j] + weight_doubt_ * h[j].high);
      });
      for (Index j = 0; j < n; ++j) {
        cross[j] += weight_doubt_ * h[j].high;
        set_sum(j, after[j]);
      }
      weight_doubt_ += rounding(0);
      run([&]<detail::Lanes V>() CONJUGACY_INLINE_LAMBDA {
        products_.template add_outer<V>(before, h);
        products_.template add_outer<V>(h, after);
      });
    }
    std::copy_n(moved, n, vectors_[centres]);
  }

  /// An error in a sum of d would be multiplied by every later move of the centre. So where rows
  /// may be removed, those sums are found again, exactly.
  template <Scalar Element, bool Given>
  bool accept(const detail::Block<const Element>& block,
              const detail::RowWeights<T, Given>& weights, const detail::MomentTargets<T>& found,
              bool removable) {
    const T total = weights.total.value();
    const auto square = [&](Index j) { return found.products[j + j * found.stride]; };
    if (total == 0) {
      return true;
    }
    for (Index j = 0; removable && j < dimension(); ++j) {
      if (detail::has_outliers(block.column(j), weights, T{square(j) / total})) {
        return false;
      }
    }
    for (Index j = 0; j < dimension(); ++j) {
      Sum term{found.sums[j]};
      if (removable) {
        const auto again = detail::exact_moments(block.column(j), centre()[j], square(j), weights);
        term = again.sum;
        increase(prints, j, again.prints);
        increase(prints + 1, j, again.squared_prints);
      }
      set_sum(j, sum(j) + term);
      products_.add_doubt(
          j, products_.rounding(j, square(j)) + detail::block_rounding<T>(block.rows) * square(j));
    }
    products_.add_entries([&]<detail::Lanes V>(Index i, Index j) CONJUGACY_INLINE_LAMBDA {
      return detail::Compensated<V>{detail::load<V>(found.products + i + j * found.stride)};
    });
    weight_doubt_ += rounding(total) + weights.total.error;
    weight_ += weights.total.sum;
    return true;
  }

  Sum weight_;
  T weight_doubt_ = 0;
  detail::PaddedVectors<T, D, places> vectors_;
  Triangle products_;
};

}  // namespace conjugacy::protocol
