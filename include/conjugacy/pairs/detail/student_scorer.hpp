#pragma once

#include "conjugacy/distributions/detail/student.hpp"
#include "conjugacy/pairs/detail/factor_scorer.hpp"

namespace conjugacy::detail {

/// Scores from the kept factor, where the noise is unknown. With psi the responses' block of A,
/// given the features, the predictive is a t distribution whose shape is (1 + leverage) psi / dof,
/// and whose d^2 / dof is misfit / (1 + leverage).
template <class L, int D>
class StudentScorer : public FactorScorer<L, D> {
 protected:
  using Base = FactorScorer<L, D>;
  using Prior = conjugate_prior_t<L>;
  using Data = StatisticsOf<L>;
  using Real = RealOfPair<L>;
  using T = Wide<Real>;
  using Numbers = typename Base::Numbers;
  using Base::centred, Base::factor_;

 public:
  StudentScorer(const Prior& prior, const Data& data) : Base(prior, data) { follow(prior, data); }

  void refresh(const Prior& prior, const Data& data) {
    Base::refresh(prior, data);
    follow(prior, data);
  }

  template <class X>
  Refusal try_add(const Prior& prior, Data& data, const X& x, const Change<T>& change) {
    const Refusal refusal = Base::try_add(prior, data, x, change);
    follow(prior, data);
    return refusal;
  }

  void restore(const typename Base::Factor::Saved& saved) {
    Base::restore(saved);
    follow_determinant();
  }

  template <class X>
  [[nodiscard]] Real log_predictive(const Prior& prior, const Data& data, const X& x) const {
    const auto& held = protocol::held(data);
    const auto& point = Data::read(x, data.dimension());
    if (const Refusal refusal = Data::check(point)) [[unlikely]] {
      return refusal.score<Real>(Base::subject);
    }
    const CountTerms& level = levels_[slot(held.count())];
    const T score = held.store.run([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      Numbers gap(factor_.stride());
      Numbers p(factor_.stride());
      const auto parts = this->template whiten<V>(Data::entry(point), 0, gap.data(), p.data());
      return level(log_determinant_ + (centred ? T{0} : log_one_plus(parts.leverage)),
                   log_one_plus(T{parts.misfit / (1 + parts.leverage)}));
    });
    if (!is_finite(score)) [[unlikely]] {
      typename Base::Root root(prior.dimension() + 1);
      conjugate_traits<L>::factorise(prior, held.store, held.store.gram(), root);
      return score_afresh(prior, data, Data::entry(point), held.count(), root);
    }
    return narrow<Real>(score);
  }

  /// Taking z out divides 1 + leverage by `kept`, and multiplies det(psi) by 1 - misfit / kept.
  template <class X>
  [[nodiscard]] Real log_predictive_without(const Prior& prior, const Data& data,
                                            const X& x) const {
    const auto& held = protocol::held(data);
    T score = 0;
    const auto next = [this, &prior, &data, &score]<Lanes V>(
                          const auto& point, const Change<T>& change,
                          const auto& trial) CONJUGACY_INLINE_LAMBDA {
      const auto entry = Data::entry(point);
      Numbers gap(factor_.stride());
      Numbers p(factor_.stride());
      const auto parts = this->template whiten<V>(entry, 0, gap.data(), p.data());
      if (!this->is_mild(prior, data, change, trial, parts.leverage + parts.misfit)) [[unlikely]] {
        return score_without_afresh(prior, data, entry, change, trial, score);
      }
      const CountTerms& level = levels_[(slot(change.count) - 1) & 3];
      const T log_shrinkage = log_one_plus(T{-parts.misfit / (1 - parts.leverage)});
      const T log_kept = centred ? T{0} : log_one_plus(T{-parts.leverage});
      score = level(log_determinant_ + log_shrinkage - log_kept, -log_shrinkage);
      return Fault::none;
    };
    held.with_trial(x, held.change_by(-1), next).raise_if_any(Base::subject);
    return narrow<Real>(score);
  }

 private:
  /// The parts of the score that depend only on the count.
  struct CountTerms {
    T count = -1;
    StudentDensity<T> density{};
    T log_scale = 0;  // log det(shape) less log det(psi), but for the leverage of any features

    CONJUGACY_NOINLINE static CountTerms at(const Prior& prior, T n, bool with_leverage = centred) {
      const T dof = conjugate_traits<L>::dof(prior, n);
      T share = 1;
      if constexpr (centred) {
        share = with_leverage ? T{(prior.gamma() + n) / (prior.gamma() + n + 1)} : share;
      }
      return {n, StudentDensity<T>::of(dof, responses(prior)),
              -static_cast<T>(responses(prior)) * log_product(dof, share)};
    }
    CONJUGACY_INLINE T operator()(T log_determinant, T log_base) const {
      return density(log_scale + log_determinant, log_base);
    }
  };

  static Index responses(const Prior& prior) {
    return prior.dimension() + 1 - Base::feature_count(prior);
  }

  static std::size_t slot(T count) {
    return static_cast<std::size_t>(static_cast<Index>(std::min(count, T{0x1p52})) & 3);
  }

  /// Has the levels of this count and of one less ready. A Gibbs sampler returns to the same few.
  CONJUGACY_INLINE void follow(const Prior& prior, const Data& data) {
    const T count = protocol::held(data).count();
    for (const std::size_t less : {0U, 1U}) {
      CountTerms& level = levels_[(slot(count) - less) & 3];
      if (const T n = count - static_cast<T>(less); level.count != n && n >= 0) {
        level = CountTerms::at(prior, n);
      }
    }
    follow_determinant();
  }

  CONJUGACY_INLINE void follow_determinant() {
    const Index last = factor_.size() - 1;
    log_determinant_ = -log_of_product<T>(centred ? last + 1 : 1,
                                          [&](Index j) { return factor_.precision(last - j); });
  }

  template <class Entry, class Trial>
  CONJUGACY_NOINLINE static Fault score_without_afresh(const Prior& prior, const Data& data,
                                                       const Entry& entry, Change<T> change,
                                                       Trial trial, T& score) {
    typename Base::Root root(prior.dimension() + 1);
    const Fault fault = Base::solve_without(prior, data, entry, change, trial, root);
    score = score_afresh(prior, data, entry, trial.sums[0].value(), root);
    return fault;
  }

  /// From a Cholesky factor, and in logarithms, so that no distance overflows.
  template <class Entry>
  CONJUGACY_NOINLINE static Real score_afresh(const Prior& prior, const Data& data,
                                              const Entry& entry, T count,
                                              const typename Base::Root& root) {
    const Index features = Base::feature_count(prior);
    const Index rest = responses(prior);
    PaddedScratch<T, one_more<D>> memory(root.size());
    auto z = Vector<T>::Map(memory.data(), root.size());
    for (Index i = 0; i < z.size(); ++i) {
      z[i] = protocol::held(data).store.coordinate(entry, 0, i).high;
    }
    const T unit = std::max<T>(z.cwiseAbs().maxCoeff() * 0x1p-200, 1);
    z /= unit;
    solve_lower(root.factor, z.data());
    const auto log_square = [&](const auto& part) {
      const T top = std::max(part.cwiseAbs().maxCoeff(), smallest_normal<T>);
      return T{2 * log_product(unit, top) + log((part / top).squaredNorm())};
    };
    const T log_spread = log1p_exp(log_square(z.head(features)));
    const T log_determinant = 2 * log_of_product<T>(rest, [&](Index j) {
                                return root.factor(features + j, features + j);
                              });
    return narrow<Real>(
        CountTerms::at(prior, count, false)(log_determinant + static_cast<T>(rest) * log_spread,
                                            log1p_exp(T{log_square(z.tail(rest)) - log_spread})));
  }

  std::array<CountTerms, 4> levels_;
  T log_determinant_ = 0;  // of psi
};

}  // namespace conjugacy::detail
