#pragma once

#include "conjugacy/distributions/detail/student.hpp"
#include "conjugacy/inference/accumulators/accumulator.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/math/cholesky.hpp"
#include "conjugacy/math/inverse_factor.hpp"
#include "conjugacy/pairs/detail/normal_update.hpp"

namespace conjugacy::detail {

/// Keeps a factor of the posterior's psi through single observations, for MultivariateNormal. With
/// g = x - delta and q = g' psi^-1 g, an observation of weight w, of either sign, adds
/// w gamma / (gamma + w) g g' to psi, and
///   log p(x) = constant - log det(psi) / 2 - (alpha + 1) / 2 log(1 + q gamma / (gamma + 1)).
/// The statistics stay the truth: a factor that has lost digits is made anew from them.
template <class L, Scalar Real, int D>
class VectorScorer : public PlainScorer<L> {
  using T = Wide<Real>;
  using Factor = InverseFactor<T, D>;
  using Numbers = PaddedScratch<T, D>;

 public:
  using typename PlainScorer<L>::Prior;
  using typename PlainScorer<L>::Data;

  VectorScorer(const Prior& prior, const Data& data)
      : PlainScorer<L>(prior, data), factor_(prior.dimension()), delta_(prior.dimension()) {
    std::copy_n(prior.delta().data(), prior.dimension(), delta_[0]);
    refresh(prior, data);
  }

  CONJUGACY_NOINLINE void refresh(const Prior& prior, const Data& data) {
    const FreshFactor fresh(prior, data, nullptr, 0);
    if (!fresh.exists) {
      fail(ErrorKind::domain_error, subject.owner, ": more was removed than was added");
    }
    factor_.assign(fresh.lower);
    follow_count(prior, data.count());
  }

  template <class X>
  Refusal try_add(const Prior& prior, Data& data, const X& x, T weight) {
    Numbers point(factor_.stride());
    if (const Refusal refusal = data.read(x, point.data()); refusal || weight == 0) {
      return refusal;
    }
    const T gamma = prior.gamma() + data.count();
    const T c = weight * (gamma / (gamma + weight));
    bool mild = true;
    const Refusal refusal{
        across_coordinates<T, D>(factor_.size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
          Numbers p(factor_.stride());
          const T ratio = 1 + c * distance<V>(prior, data, point.data(), p.data());
          mild = weight > 0 || is_mild_removal(ratio, gamma, data.count(), -weight);
          const auto kind =
              mild ? data.sums().template add_on<V>(point.data(), weight) : Refusal::Kind::absent;
          if (kind == Refusal::Kind::none && !factor_.template add_outer<V>(c, p.data()))
              [[unlikely]] {
            refresh(prior, data);
          }
          return kind;
        })};
    follow_count(prior, data.count());
    return mild ? refusal : remove_afresh(prior, data, point.data(), -weight);
  }

  template <class X>
  [[nodiscard]] Real log_predictive(const Prior& prior, const Data& data, const X& x) const {
    Numbers point(factor_.stride());
    if (const Refusal refusal = data.read(x, point.data())) {
      return refusal.score<Real, false>(subject);
    }
    return across_coordinates<T, D>(factor_.size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      Numbers p(factor_.stride());
      const Level& level = levels_[slot(data.count())];
      const T u = level.shrinkage * distance<V>(prior, data, point.data(), p.data());
      if (!is_finite(u)) [[unlikely]] {
        return score_afresh(prior, data, point.data(), 0);
      }
      return level.score(factor_.log_determinant(), log_one_plus(u));
    });
  }

  template <class X>
  [[nodiscard]] Real log_predictive_without(const Prior& prior, const Data& data,
                                            const X& x) const {
    Numbers point(factor_.stride());
    data.read(x, point.data()).raise_if_any(subject);
    return across_coordinates<T, D>(factor_.size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      Refusal{data.sums().template check_removal<V>(point.data(), 1)}.raise_if_any(subject);
      Numbers p(factor_.stride());
      const Level& level = levels_[(slot(data.count()) - 1) & 3];
      const T u = -level.stretch * distance<V>(prior, data, point.data(), p.data());
      if (!is_mild_removal(1 + u, prior.gamma() + data.count(), data.count(), 1)) [[unlikely]] {
        return score_afresh(prior, data, point.data(), 1);
      }
      const T log_shrinkage = log_one_plus(u);  // of the determinant
      return level.score(factor_.log_determinant() + log_shrinkage, -log_shrinkage);
    });
  }

  /// What has to be saved for the same answers to the last bit.
  [[nodiscard]] typename Factor::Saved cache() const { return factor_.saved(); }
  void restore(const Prior& prior, const Data& data, const typename Factor::Saved& saved) {
    const Prior posterior = conjugate_traits<L>::posterior(prior, data);
    factor_.restore({"Belief", "cache"}, saved, posterior.psi().template cast<T>(),
                    16 * sqrt(T{epsilon<Real>}));
  }

 private:
  static constexpr Parameter subject{"MultivariateNormal", "the observation"};

  /// The parts of the score that depend only on the count.
  struct Level {
    T count = -1;
    T constant = 0;
    T exponent = 0;
    T shrinkage = 0;
    T stretch = 0;

    CONJUGACY_NOINLINE static Level at(const Prior& prior, T n) {
      const Index size = prior.dimension();
      const T dof = (prior.alpha() - static_cast<T>(size - 1)) + n;
      const T gamma = prior.gamma() + n;
      const T share = gamma / (gamma + 1);
      return {
          n, student_log_normaliser(dof, size) + static_cast<T>(size) / 2 * log_product(dof, share),
          (prior.alpha() + n + 1) / 2, share, 1 / share};
    }
    [[nodiscard]] Real score(T log_determinant, T log_base) const {
      return narrow<Real>((constant - log_determinant / 2) - exponent * log_base);
    }
  };

  /// The Cholesky factor of the posterior's psi, from the statistics less `weight` times x.
  struct FreshFactor {
    Scratch<T, vector_capacity<D> * vector_capacity<D>> memory;
    Eigen::Map<Matrix<T, D>> lower;
    Numbers shift;  // the posterior's delta less the prior's
    T count = 0;
    bool exists = false;

    FreshFactor(const Prior& prior, const Data& data, const T* x, T weight)
        : memory(prior.dimension() * prior.dimension()),
          lower(memory.data(), prior.dimension(), prior.dimension()),
          shift(prior.dimension()) {
      const Index size = prior.dimension();
      Numbers gap(size);
      T nudge = 1;
      const auto fill = [&](T step) {
        lower.setZero();
        std::copy_n(prior.delta().data(), size, gap.data());
        count = data.sums().scatter_without(weight > 0 ? x : gap.data(), weight, lower.data(),
                                            gap.data(), gap.data());
        lower += prior.psi().template cast<T>();
        lower.diagonal() *= nudge *= 1 + step;
      };
      fill(0);
      if (count == 0 && std::same_as<T, Real>) {  // its own factor may have more digits
        lower = prior.psi_cholesky().template cast<T>();
        exists = true;
      } else {
        exists = factorise_nudged<T>(lower, fill);
      }
      const MeanUpdate<T> update{prior.gamma(), count};
      for (Index j = 0; j < size; ++j) {
        shift[j] = count / (prior.gamma() + count) * gap[j];
        gap[j] *= sqrt(update.gap_weight());
      }
      if (count > 0) {
        add_outer_product(lower, gap.data());
      }
    }
  };

  /// Whether a removal keeps enough of psi and of gamma for a rank-one change to keep their digits.
  static bool is_mild_removal(T determinant_ratio, T gamma, T count, T weight) {
    return 256 * determinant_ratio > 1 && 16 * (gamma - weight) > gamma &&
           count - weight > weight / 1024;
  }

  /// Writes the whitened gap between x and the posterior's delta, and returns q.
  template <Lanes V>
  CONJUGACY_INLINE T distance(const Prior& prior, const Data& data, const T* x, T* p) const {
    Numbers gap(factor_.stride());
    const T gamma = prior.gamma();
    const T share = 1 / (gamma + data.count());
    // Measured from the heavier side, so that the other cannot swamp its digits.
    const T* const heavy = gamma >= data.count() ? delta_[0] : data.sums().centre();
    const T pull = gamma >= data.count() ? data.count() : -gamma;
    for (Index j = 0; j < factor_.size(); j += width<V>) {
      const V apart = load<V>(data.sums().centre() + j) - load<V>(delta_[0] + j);
      const V offset = mul_add(apart, pull, data.sums().template sum<V>(j).high);
      store(&gap[j], mul_add(offset, -share, load<V>(x + j) - load<V>(heavy + j)));
    }
    return factor_.template whiten<V>(gap.data(), p);
  }

  CONJUGACY_NOINLINE Refusal remove_afresh(const Prior& prior, Data& data, const T* x, T weight) {
    if (const Refusal refusal{data.sums().check_removal(x, weight)}) {
      return refusal;
    }
    const FreshFactor fresh(prior, data, x, weight);
    const Refusal refusal =
        fresh.exists ? data.sums().try_add(x, -weight) : Refusal{Refusal::Kind::absent};
    if (!refusal) {
      factor_.assign(fresh.lower);
      follow_count(prior, data.count());
    }
    return refusal;
  }

  CONJUGACY_NOINLINE static Real score_afresh(const Prior& prior, const Data& data, const T* x,
                                              T removed) {
    FreshFactor fresh(prior, data, x, removed);
    Refusal{fresh.exists ? Refusal::Kind::none : Refusal::Kind::absent}.raise_if_any(subject);
    auto z = Vector<T, D>::Map(fresh.shift.data(), prior.dimension());
    z = (Vector<T, D>::Map(x, z.size()) / 2 - prior.delta().template cast<T>() / 2) - z / 2;
    const Level level = Level::at(prior, fresh.count);
    const T log_u = log(4 * level.shrinkage) + log_squared_norm(fresh.lower, z.data());
    return level.score(2 * log_of_product<T>(z.size(), [&](Index j) { return fresh.lower(j, j); }),
                       log1p_exp(log_u));
  }

  static std::size_t slot(T count) {
    return static_cast<std::size_t>(static_cast<Index>(std::min(count, T{0x1p52})) & 3);
  }

  /// Has the levels of this count and of one less ready. A Gibbs sampler returns to the same few.
  CONJUGACY_INLINE void follow_count(const Prior& prior, T count) {
    for (const std::size_t less : {0U, 1U}) {
      Level& level = levels_[(slot(count) - less) & 3];
      if (const T n = count - static_cast<T>(less); level.count != n && n >= 0) {
        level = Level::at(prior, n);
      }
    }
  }

  Factor factor_;
  PaddedVectors<T, D, 1> delta_;  // the prior's
  std::array<Level, 4> levels_;
};

}  // namespace conjugacy::detail
