#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <tuple>
#include <utility>
#include <vector>

#include "conjugacy/core/indices.hpp"
#include "conjugacy/distributions/categorical.hpp"
#include "conjugacy/distributions/detail/vector_point.hpp"

namespace conjugacy {

/// A posterior, and the probability of the data that led to it.
template <class Table, Scalar T>
struct BayesUpdate {
  Table posterior;
  T evidence;
};

/// The joint distribution of some discrete variables. Each is known by its position, and takes the
/// labels from 0 up to its size. Cells are listed with the last variable changing fastest.
template <Scalar Real = double>
class JointTable {
  using Work = Wide<Real>;
  using Braced = detail::BracedVector<>;

 public:
  using value_type = Vector<int>;
  using scalar_type = Real;
  static constexpr const char* name = "JointTable";
  /// The most cells that a table may have.
  static constexpr Index most_cells = Index{1} << 24;

  /// The size of each variable, and the probability of each cell.
  template <detail::VectorLike S = Braced, detail::VectorLike P = detail::BracedVector<Real>>
  JointTable(const S& sizes, const P& probabilities)
      : sizes_(checked_sizes(sizes)), cells_(one_each("probabilities", probabilities)) {}

  /// Two variables, the row and the column of a matrix of probabilities.
  template <detail::EigenDense M>
  explicit JointTable(const M& matrix)
      : JointTable(std::array{matrix.rows(), matrix.cols()}, matrix.eval().transpose().reshaped()) {
  }

  /// Probabilities in proportion to weights, such as counts.
  template <detail::VectorLike S = Braced, detail::VectorLike W = detail::BracedVector<Real>>
  static JointTable from_weights(const S& sizes, const W& weights) {
    return {sizes, Categorical<Real>::from_weights(weights).probabilities()};
  }

  /// The number of labels of each variable.
  [[nodiscard]] const value_type& sizes() const { return sizes_; }
  /// The probability of each cell.
  [[nodiscard]] const Vector<Real>& probabilities() const { return cells_.probabilities(); }
  /// The number of variables.
  [[nodiscard]] Index dimension() const { return sizes_.size(); }

  /// The probability of one label for each variable.
  template <detail::VectorLike X = Braced>
  [[nodiscard]] Real pdf(const X& x) const {
    detail::VectorPoint<double, Eigen::Dynamic> labels(name, x, dimension());
    Index cell = 0;
    for (Index k = 0; k < dimension(); ++k) {
      if (!detail::is_label(labels[k], sizes_[k])) {
        return labels.has_nan() ? detail::not_a_number<Real> : 0;
      }
      cell = cell * sizes_[k] + static_cast<Index>(labels[k]);
    }
    return probabilities()[cell];
  }

  /// Its logarithm.
  template <detail::VectorLike X = Braced>
  [[nodiscard]] Real log_pdf(const X& x) const {
    return log(pdf(x));
  }

  /// One draw.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    return labels_of(cells_.sample(rng));
  }

  /// The most probable cell; the first in a tie.
  [[nodiscard]] value_type mode() const { return labels_of(cells_.mode()); }
  /// The entropy, in nats.
  [[nodiscard]] Real entropy() const { return cells_.entropy(); }

  /// The mean of each label, as a number.
  [[nodiscard]] Vector<Real> mean() const {
    return mean_less(value_type::Zero(dimension())).template cast<Real>();
  }

  /// The covariance of the labels, as numbers.
  [[nodiscard]] Matrix<Real> covariance() const {
    const value_type origin = mode();
    const Vector<Work> shift = mean_less(origin);
    Matrix<Work> sum = Matrix<Work>::Zero(dimension(), dimension());
    Vector<Work> gap = shift;
    for_each_cell([&](const value_type& x, Work p) {
      gap = (x - origin).template cast<Work>() - shift;
      sum += gap.lazyProduct(gap.transpose()) * p;
    });
    return sum.template cast<Real>();
  }

  /// The variance of each label, as a number.
  [[nodiscard]] Vector<Real> variance() const { return covariance().diagonal(); }
  /// The mean and the variance.
  [[nodiscard]] Moments<Vector<Real>> moments() const { return {mean(), variance()}; }

  /// Calls `visit(labels, probability)` for each cell, in order.
  template <std::invocable<const value_type&, Real> Visit>
  void for_each_cell(const Visit& visit) const {
    value_type x = value_type::Zero(dimension());
    for (const Real p : probabilities()) {
      visit(std::as_const(x), p);
      for (Index k = dimension() - 1; k >= 0 && ++x[k] == sizes_[k]; --k) {
        x[k] = 0;
      }
    }
  }

  /// The chain rule: p(x, y) = p(x) p(y | parents), with y as a new last variable. `rows` has the
  /// distribution of y for each combination of the parents' labels, the last changing fastest.
  template <detail::VectorLike I = Braced, detail::MatrixLike M = detail::BracedMatrix<Real>>
  [[nodiscard]] JointTable extended(const I& parents, const M& rows) const {
    const Group group(*this, "parents", parents);
    const Index labels = detail::column_count({name, "rows"}, rows);
    const value_type sizes = checked_sizes(detail::make_vector<Index, Eigen::Dynamic>(
        dimension() + 1, [&](Index k) { return k < dimension() ? sizes_[k] : labels; }));
    auto given = detail::to_rectangle<Work, Eigen::Dynamic, Eigen::Dynamic>({name, "rows"}, rows,
                                                                            group.cells, labels);
    for (Index i = 0; i < given.rows(); ++i) {
      given.row(i) = Categorical<Work>(given.row(i)).probabilities();
    }
    Vector<Work> joint(cells_.size() * labels);
    Index cell = 0;
    for_each_cell([&](const value_type& x, Work p) {
      joint.segment(labels * cell++, labels) = p * given.row(group(x));
    });
    return {sizes, joint};
  }

  /// Bayes' rule, for data whose probability is `likelihood` at each combination of the labels of
  /// the variables at `indices`.
  template <detail::VectorLike I = Braced, detail::VectorLike V = detail::BracedVector<Real>>
  [[nodiscard]] BayesUpdate<JointTable, Work> update(const I& indices, const V& likelihood) const {
    const Group group(*this, "indices", indices);
    const auto factors =
        detail::vector_parameter<Work, Eigen::Dynamic, detail::require_non_negative>(
            {name, "likelihood"}, likelihood);
    detail::require_size({name, "likelihood"}, factors.size(), group.cells);
    const Work top = std::max(factors.maxCoeff(), detail::smallest_normal<Work>);
    Vector<Work> joint(cells_.size());
    Index cell = 0;
    for_each_cell(
        [&](const value_type& x, Work p) { joint[cell++] = p * (factors[group(x)] / top); });
    return {normalised(sizes_, joint), detail::accurate_sum<Work>(joint.size(), joint) * top};
  }

  /// Whether the variables at `first` are independent of those at `second`, given those at `given`:
  /// whether p(a, b, c) p(c) = p(a, c) p(b, c) in every cell, to a relative tolerance.
  template <detail::VectorLike A = Braced, detail::VectorLike B = Braced,
            detail::VectorLike C = Braced>
  [[nodiscard]] bool is_independent(const A& first, const B& second, const C& given = {},
                                    Work tolerance = sqrt(detail::epsilon<Real>)) const {
    const Group a(*this, "first", first);
    const Group b(*this, "second", second);
    const Group c(*this, "given", given);
    Vector<Index> all(a.count + b.count + c.count);
    all << c.order.head(c.count), b.order.head(b.count), a.order.head(a.count);
    const Vector<Work> sums = summed(Group(*this, "the indices", all));
    for (Index k = 0; k < c.cells; ++k) {
      const auto joint = Matrix<Work>::Map(sums.data() + k * a.cells * b.cells, a.cells, b.cells);
      const Matrix<Work> apart =
          (joint.rowwise().sum() / std::max(joint.sum(), detail::smallest_normal<Work>))
              .eval()
              .lazyProduct(joint.colwise().sum().eval());
      if (((joint - apart).array().abs() > tolerance * apart.array()).any()) {
        return false;
      }
    }
    return true;
  }

  /// The distribution of the variables at `indices`, in that order.
  template <detail::VectorLike I = Braced>
  [[nodiscard]] JointTable marginal(const I& indices) const {
    const Group group(*this, "indices", indices);
    return normalised(sizes_(group.order.head(group.count)), summed(group));
  }

  /// The distribution of the other variables, given that those at `indices` have these labels.
  template <detail::VectorLike I = Braced, detail::VectorLike V = Braced>
  [[nodiscard]] JointTable conditional(const I& indices, const V& values) const {
    const Group given(*this, "indices", indices);
    const Index rest = detail::require_some_left(given.count, dimension());
    const auto labels =
        detail::to_vector<double, Eigen::Dynamic>({name, "values"}, values, given.count);
    value_type x = value_type::Zero(dimension());
    for (Index i = 0; i < given.count; ++i) {
      x[given.order[i]] = static_cast<int>(
          detail::require(detail::is_label(labels[i], sizes_[given.order[i]]), {name, "values", i},
                          labels[i], "a label of its variable"));
    }
    const Index cells = cells_.size() / given.cells;
    return normalised(
        sizes_(given.order.tail(rest)),
        summed(Group(*this, "indices", given.order)).segment(given(x) * cells, cells));
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"sizes">(sizes_), field<"probabilities">(probabilities())};
  }

 private:
  static double require_labels(detail::Parameter entry, double size) {
    return detail::require(size >= 1 && floor(size) == size, entry, size,
                           "a whole number, at least 1");
  }

  /// Some of the variables, which number the combinations of their labels.
  struct Group {
    Index count;
    Vector<Index> order;
    value_type steps;
    Index cells = 1;

    template <detail::VectorLike I>
    Group(const JointTable& table, const char* argument, const I& indices)
        : count(detail::length({name, argument}, indices)),
          order(detail::chosen_first<Eigen::Dynamic>({name, argument}, indices, table.dimension())),
          steps(value_type::Zero(table.dimension())) {
      for (Index i = count - 1; i >= 0; --i) {
        steps[order[i]] = static_cast<int>(std::exchange(cells, cells * table.sizes_[order[i]]));
      }
    }

    Index operator()(const value_type& x) const { return steps.dot(x); }
  };

  template <detail::VectorLike S>
  static value_type checked_sizes(const S& sizes) {
    const auto read =
        detail::vector_parameter<double, Eigen::Dynamic, require_labels>({name, "sizes"}, sizes);
    if (read.prod() > most_cells) {
      detail::fail(ErrorKind::invalid_argument, "JointTable: it would have ", read.prod(),
                   " cells, but can have at most ", most_cells);
    }
    return read.template cast<int>();
  }

  template <detail::VectorLike P>
  const P& one_each(const char* argument, const P& values) const {
    detail::require_size({name, argument}, detail::length({name, argument}, values), sizes_.prod());
    return values;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }

  static JointTable normalised(const value_type& sizes, const Vector<Work>& weights) {
    if (weights.maxCoeff() == 0) {
      detail::fail(ErrorKind::domain_error,
                   "JointTable: what is given has probability 0, so nothing follows from it");
    }
    return {sizes, weights / detail::accurate_sum<Work>(weights.size(), weights)};
  }

  [[nodiscard]] Vector<Work> summed(const Group& group) const {
    std::vector<detail::Compensated<Work>> sums(static_cast<std::size_t>(group.cells));
    for_each_cell([&](const value_type& x, Work p) { sums.data()[group(x)] += p; });
    return detail::make_vector<Work, Eigen::Dynamic>(
        group.cells, [&](Index k) { return sums.data()[k].value(); });
  }

  [[nodiscard]] Vector<Work> mean_less(const value_type& origin) const {
    Vector<Work> sum = Vector<Work>::Zero(dimension());
    for_each_cell(
        [&](const value_type& x, Work p) { sum += p * (x - origin).template cast<Work>(); });
    return sum;
  }

  [[nodiscard]] value_type labels_of(int cell) const {
    value_type x(dimension());
    for (Index k = dimension() - 1; k >= 0; cell /= sizes_[k--]) {
      x[k] = cell % sizes_[k];
    }
    return x;
  }

  value_type sizes_;
  Categorical<Real> cells_;
};

template <detail::VectorLike S = detail::BracedVector<>,
          detail::VectorLike P = detail::BracedVector<>>
JointTable(const S&, const P&) -> JointTable<detail::RealOf<P>>;
template <detail::EigenDense M>
JointTable(const M&) -> JointTable<detail::RealOf<M>>;

/// `table.marginal(indices)`.
template <Scalar Real, detail::VectorLike I = detail::BracedVector<>>
[[nodiscard]] JointTable<Real> marginal(const JointTable<Real>& table, const I& indices) {
  return table.marginal(indices);
}

/// `table.conditional(indices, values)`.
template <Scalar Real, detail::VectorLike I = detail::BracedVector<>,
          detail::VectorLike V = detail::BracedVector<>>
[[nodiscard]] JointTable<Real> conditional(const JointTable<Real>& table, const I& indices,
                                           const V& values) {
  return table.conditional(indices, values);
}

/// The joint distribution of two independent tables: the variables of `a`, then those of `b`.
template <Scalar Real>
[[nodiscard]] JointTable<Real> product(const JointTable<Real>& a, const JointTable<Real>& b) {
  Vector<int> sizes(a.dimension() + b.dimension());
  sizes << a.sizes(), b.sizes();
  return {sizes, a.extended({}, b.probabilities().transpose()).probabilities()};
}

/// E[f(labels)], over every cell that can occur.
template <Scalar Real, std::invocable<const Vector<int>&> F>
[[nodiscard]] Wide<Real> expectation(const JointTable<Real>& table, const F& f) {
  detail::RunningSum<Wide<Real>> sum;
  table.for_each_cell([&](const Vector<int>& x, Wide<Real> p) {
    sum.add(p > 0 ? p * static_cast<Wide<Real>>(f(x)) : 0);
  });
  return sum.value();
}

}  // namespace conjugacy
