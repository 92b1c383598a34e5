#pragma once

#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/least_squares.hpp"
#include "conjugacy/pairs/detail/linear_image.hpp"
#include "conjugacy/pairs/detail/measurement.hpp"

namespace conjugacy {

/// The likelihood of measurements y = H x + noise of a state x, where H and the noise are known.
template <Scalar Real = double, int D = Eigen::Dynamic>
struct LinearGaussian {
  static constexpr const char* name = "LinearGaussian";
};

namespace detail {

/// The weighted sum of z z', over the rows z of (H y) in units of the noise; and that of
/// log det(2 pi R) / 2.
template <Scalar T, int D>
struct MeasurementSums : Summary<MeasurementSums<T, D>, Measurement<T, D>,
                                 Sums<T, Constant<"log_normaliser">>, protocol::Products<T, D>> {
  using MeasurementSums::Summary::Summary;
  using braced_type = OneOrMany<Measurement<T, D>, BracedVector<T>, BracedMatrix<T>>;
  static constexpr const char* owner = "LinearGaussian";

  /// The rows that are not 0, padded.
  struct Point {
    PaddedSquares<T, one_more<D>> rows;
    Index count = 0;
    T log_normaliser;
    Refusal refusal;

    template <Scalar U, int Size>
    Point(const Measurement<U, Size>& x, Index size)
        : rows((size + 1) * padded_size(size + 1)),
          log_normaliser(x.log_normaliser()),
          refusal(x.refusal()) {
      const auto& factor = x.factor();
      refusal = refusal || factor.rows() == size + 1 ? refusal
                                                     : Refusal::of_size(factor.rows() - 1, size);
      for (Index k = 0; k <= size && !refusal; ++k) {
        auto row =
            Vector<T>::Map(rows.data() + count * padded_size(size + 1), padded_size(size + 1));
        row.setZero();
        row.head(size + 1) = factor.col(k).template cast<T>();
        count += row.isZero(0) ? 0 : 1;
      }
    }
  };

  static Point read(const auto& x, Index size) { return {x, size}; }
  static std::array<Compensated<T>, 1> terms(const Point& x) { return {{{x.log_normaliser}}}; }
  static protocol::Rows<T> entry(const Point& x) { return {x.rows.data(), x.count}; }
  static auto keep(const auto& x, Index /*size*/) {
    return Measurement<T, D>::from_fields(x.factor().template cast<T>(), x.log_normaliser());
  }
  static Index size_of(const auto& x) { return std::max<Index>(x.factor().rows() - 1, 1); }
};

/// Scores from the kept factor, while it has 9 digits. Each row of a measurement is a normal of
/// variance 1 + leverage, given the rows before it.
template <Scalar Real, int D>
class MeasurementScorer : public FactorScorer<LinearGaussian<Real, D>, D> {
  using Base = FactorScorer<LinearGaussian<Real, D>, D>;
  using Prior = MultivariateNormal<Real, D>;
  using T = Wide<Real>;
  using Data = MeasurementSums<T, D>;

 public:
  using Base::Base;

  template <class X>
  [[nodiscard]] Real log_predictive(const Prior& prior, const Data& data, const X& x) const {
    const auto point = Data::read(x, prior.dimension());
    if (point.refusal) {
      return point.refusal.template score<Real>(Base::subject);
    }
    const T score = this->factor_.keeps_nine_digits() ? from_factor(data, point) : not_a_number<T>;
    return narrow<Real>(is_finite(score) ? score : afresh(prior, data, x));
  }

  template <class X>
  [[nodiscard]] Real log_predictive_without(const Prior& prior, Data data, const X& x) const {
    MeasurementScorer rest = *this;
    rest.try_add(prior, data, x, protocol::held(data).change_by(-1)).raise_if_any(Base::subject);
    return rest.log_predictive(prior, data, x);
  }

 private:
  /// By how much the determinant and the residual grow.
  template <class X>
  static T afresh(const Prior& prior, const Data& data, const X& x) {
    const Index n = prior.dimension();
    Data one(n);
    if (Access::accumulator(one).try_add(x, {{1}})) {
      return -infinity<T>;  // its square overflows
    }
    const auto& store = protocol::held(data).store;
    typename Base::Root root(n + 1);
    Base::Traits::factorise(prior, store, store.gram(), root);
    const Vector<T, D> before = root.factor.diagonal().head(n);
    root.factor(n, n) = 0;
    root.add(protocol::held(one).store.gram(), nullptr, 1);
    return -x.log_normaliser() - root.residual() / 2 -
           log_of_product<T>(n, [&](Index j) { return root.factor(j, j) / before[j]; });
  }

  [[nodiscard]] T from_factor(const Data& data, const typename Data::Point& point) const {
    std::optional<typename Base::Factor> changed;
    if (point.count > 1) {
      changed = this->factor_;
    }
    const auto& factor = changed ? *changed : this->factor_;
    const Index n = data.dimension();
    typename Base::Numbers p(factor.stride());
    return protocol::held(data).store.run([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      T score = -point.log_normaliser;
      for (Index k = 0; k < point.count; ++k) {
        const T* const row = point.rows.data() + k * factor.stride();
        const T leverage = factor.template whiten<V, false>(row, p.data());
        score -= (log_one_plus(leverage) + p[n] / (1 + leverage) * p[n]) / 2;
        if (k + 1 < point.count &&
            !(changed->template add_outer<V>(1, row, p.data()) && changed->keeps_nine_digits())) {
          return not_a_number<T>;
        }
      }
      return score;
    });
  }
};

}  // namespace detail

/// LinearGaussian with a MultivariateNormal prior: the update of a Kalman filter, in square-root
/// form. The precision gains the sum of H' R^-1 H, and the mean is weighted likewise.
template <Scalar Real, int D>
struct conjugate_traits<LinearGaussian<Real, D>> {
  using Work = Wide<Real>;
  using Root = detail::GramRoot<Work, detail::one_more<D>>;
  using prior_type = MultivariateNormal<Real, D>;
  using observation_type = Measurement<Real, D>;
  using statistics_type = detail::MeasurementSums<Work, D>;
  using scorer_type = detail::MeasurementScorer<Real, D>;

  template <protocol::Summarising S>
  static prior_type posterior(const prior_type& prior, const S& data) {
    if (protocol::held(data).count() == 0) {
      return prior;
    }
    const Update update(prior, data);
    const Index size = prior.dimension();
    const auto root = update.factor.topLeftCorner(size, size);
    Vector<Work, D> step = update.template solution<D>();
    Matrix<Work, D> factor = prior.cholesky().template cast<Work>();
    if (update.by_precision) {
      factor = detail::factor_of_inverse<Work, D>(root);
    } else {
      step = factor.lazyProduct(step.reverse()).eval();
      for (Index i = 0; i < size; ++i) {
        Vector<Work, D> row = factor.row(i).reverse();
        detail::solve_lower(root, row.data(), size - 1 - i);
        factor.row(i) = row.reverse();
      }
    }
    return {update.origin + step, detail::PositiveDefinite<Real, D>::from_factor(
                                      {prior_type::name, "covariance"}, factor)};
  }

  /// The distribution of the next y.
  template <class H, class R>
  static auto predictive(const prior_type& prior, const H& h, const R& r) {
    const auto& map = detail::as_matrix<Work>(h);
    constexpr int size = detail::rows_of<std::remove_cvref_t<decltype(map)>>;
    const detail::LinearImage<Real, D, size> image({"LinearGaussian", "H"}, prior, map);
    auto noise = detail::to_matrix<Work, size>({"LinearGaussian", "R"}, detail::as_matrix<Work>(r),
                                               image.mean.size());
    detail::require_semidefinite({"LinearGaussian", "R"}, noise);
    return image.plus(Vector<Work, size>::Zero(noise.rows()), noise);
  }

  /// -(sum of log det(2 pi R) + least sum of squares + log(det precision' / det precision)) / 2.
  template <protocol::Summarising S>
  static Work log_evidence(const prior_type& prior, const S& data) {
    const Update update(prior, data);
    return 0 - protocol::held(data).sums[1].value() - update.residual() / 2 -
           detail::log_of_product<Work>(
               prior.dimension(), [&](Index j) { return update.factor(j, j) / update.before[j]; });
  }

  /// The state, by generalised least squares.
  template <protocol::Summarising S>
  static Vector<Real, D> fit_mle(const S& data) {
    return detail::fit_least_squares<D>(protocol::held(data), Work{1}).first.template cast<Real>();
  }

  static Work dof(const prior_type& /*prior*/, Work count) { return 1 + count; }
  static bool factorise(const prior_type& prior, const auto& /*store*/, const auto& gram,
                        Root& root) {
    return detail::factorise_least_squares(
        root, gram, detail::factor_of_inverse<Work, D>(prior.cholesky()), prior.mean(), Work{1});
  }

 private:
  /// The root of the posterior's precision, in one of two forms. The first is in the prior's own
  /// units, where it is the identity however ill-conditioned it is; the coordinates are reversed,
  /// which makes the posterior's factor come out lower triangular. The second, `by_precision`, is
  /// for rows so precise that those units would mix their rounding into other coordinates; and for
  /// after a removal, when only the prior can tell a small pivot from rounding.
  struct Update : Root {
    bool by_precision;
    Vector<Work, D> origin;  // of the solution
    Vector<Work, D> before;  // the diagonal of the prior's root

    Update(const prior_type& prior, const auto& data)
        : Root(prior.dimension() + 1),
          origin(prior.mean().template cast<Work>()),
          before(Vector<Work, D>::Ones(prior.dimension())) {
      const Index size = prior.dimension();
      const auto& gram = protocol::held(data).store.gram();
      const Matrix<Work, D> lower = prior.cholesky().template cast<Work>();
      Work weight = 0;
      Work condition = 1;
      for (Index j = 0; j < size; ++j) {
        weight = std::max<Work>(weight, gram.square(j) * prior.covariance()(j, j));
        condition = std::max<Work>(condition, prior.covariance()(j, j) / lower(j, j) / lower(j, j));
      }
      by_precision = protocol::held(data).history.removed != 0 || weight > 0x1p30 * condition;
      if (by_precision) {
        const auto precision = detail::factor_of_inverse<Work, D>(lower);
        before = precision.diagonal();
        detail::solve_least_squares(*this, gram, precision, prior.mean(), Work{1}, origin.data());
        return;
      }
      this->factor.diagonal().head(size).setOnes();
      this->for_each_root(gram, [&](Work* row) {
        auto h = Vector<Work, D>::Map(row, size);
        row[size] -= h.dot(origin);
        h = lower.transpose().lazyProduct(h).reverse().eval();
        detail::add_outer_product(this->factor, row);
      });
    }
  };
};

}  // namespace conjugacy
