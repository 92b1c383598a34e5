#pragma once

#include "conjugacy/distributions/independent_beta.hpp"
#include "conjugacy/distributions/multivariate_bernoulli.hpp"
#include "conjugacy/inference/blocks/count_ones.hpp"
#include "conjugacy/inference/scorers/tally_scorer.hpp"
#include "conjugacy/pairs/detail/beta_update.hpp"

namespace conjugacy {
namespace detail {

/// The weights of the ones and of the zeros in place j of a vector of bits: tallies 2j and 2j + 1.
template <Scalar T, int D>
struct BitTallies
    : Summary<BitTallies<T, D>, BracedVector<T>, Sums<T>, protocol::Tallies<T, D, 2>> {
  using BitTallies::Summary::Summary;
  static constexpr const char* owner = "MultivariateBernoulli";

  /// From those weights.
  template <VectorLike Ones = BracedVector<T>, VectorLike Zeros = BracedVector<T>>
  static BitTallies from_counts(const Ones& successes, const Zeros& failures) {
    const auto ones = vector_parameter<T, D, require_non_negative>({owner, "successes"}, successes);
    const auto zeros = vector_parameter<T, D, require_non_negative>({owner, "failures"}, failures);
    require_size({owner, "failures"}, zeros.size(), ones.size());
    BitTallies result(ones.size());
    auto& held = result.start_from(ones[0] + zeros[0]);
    for (Index j = 0; j < ones.size(); ++j) {
      const T excess = abs((Compensated<T>::sum(ones[j], zeros[j]) - held.sums[0].sum).high);
      require(excess <= simplex_tolerance(1) * held.count(), {owner, "successes + failures", j},
              ones[j] + zeros[j], "the same in every place");
      held.sums[0].error = std::max(held.sums[0].error, excess);
      held.store[2 * j].sum = {ones[j]};
      held.store[2 * j + 1].sum = {zeros[j]};
    }
    return result;
  }

  /// The weight of the ones in each place.
  [[nodiscard]] Vector<T, D> successes() const {
    return this->template tallies<D>("successes", 0, 2);
  }
  /// The weight of the zeros.
  [[nodiscard]] Vector<T, D> failures() const {
    return this->template tallies<D>("failures", 1, 2);
  }

  template <class X>
  CONJUGACY_INLINE static PaddedRow<T, D> read(const X& x, Index size) {
    return {x, size, [](T bit) { return bit == 0 || bit == 1; }, "0 or 1"};
  }
  static auto entry(const PaddedRow<T, D>& x) {
    return [&x](const auto& visit) CONJUGACY_INLINE_LAMBDA {
      for (Index j = 0; j < x.size; ++j) {
        visit(2 * j + (x.numbers.data()[j] == 1 ? 0 : 1), T{1});
      }
    };
  }
  static Vector<int, D> keep(const auto& x, Index size) {
    return read(x, size).vector().template cast<int>();
  }
  static void validate(const Sums<T>& sums, const auto& store) {
    for (Index k = 0; k < store.size(); k += 2) {
      require_total({owner, "count"}, sums[0], &store[k], 2);
    }
  }

  template <Number Element>
  using block_type = Element;
  static constexpr bool takes_row_major = true;
  static BlockRows block_rows(Index size, bool /*removable*/) {
    return {detail::block_rows(size, 8 * granule), 1 << 20};
  }
  /// A value that is not a bit ends the batch, so the columns before it need not be undone.
  template <class Element>
  static bool add_block(auto& store, Tally<T>* /*sums*/, const Block<Element>& block,
                        const auto& weights, bool /*removable*/) {
    std::array<Tally<T>, 2> both;
    Index j = 0;
    for (; j < block.columns && weigh_bits(block.column(j), weights, both.data()); ++j) {
      store[2 * j].add(both[0], weights.change());
      store[2 * j + 1].add(both[1], weights.change());
    }
    return j == block.columns;
  }
  template <class Element>
  static bool add_block(auto& store, Tally<T>* /*sums*/, const Strided<Element>& table,
                        const auto& weights, bool /*removable*/) {
    Scratch<Index, vector_capacity<D>> ones(table.columns);
    std::fill_n(ones.data(), table.columns, 0);
    const bool valid = count_ones_by_row(table.data, table.rows, table.columns, ones.data());
    for (Index j = 0; j < table.columns; ++j) {
      store[2 * j].add({{static_cast<T>(ones[j])}}, weights.change());
      store[2 * j + 1].add({{static_cast<T>(table.rows - ones[j])}}, weights.change());
    }
    return valid;
  }
};

}  // namespace detail

/// MultivariateBernoulli with an IndependentBeta prior: the Bernoulli update in each place.
template <Scalar Real, int D>
struct conjugate_traits<MultivariateBernoulli<Real, D>> {
  using Work = Wide<Real>;
  using Bits = MultivariateBernoulli<Real, D>;
  using prior_type = IndependentBeta<Real, D>;
  using observation_type = Vector<int, D>;
  using statistics_type = detail::BitTallies<Work, D>;
  using scorer_type = protocol::TallyScorer<Bits>;

  static Work shape(const prior_type& prior, Index k) {
    return (k % 2 == 0 ? prior.alpha() : prior.beta())[k / 2];
  }

  template <protocol::Summarising S>
  static prior_type posterior(const prior_type& prior, const S& data) {
    const auto side = [&](Index which) {
      return Vector<Work, D>::NullaryExpr(prior.dimension(), [&, which](Index j) {
        return shape(prior, 2 * j + which) + protocol::held(data).store[2 * j + which].value();
      });
    };
    return {side(0), side(1)};
  }

  /// The product over the places of P(1) = alpha / (alpha + beta).
  template <class Shapes, class V = typename Shapes::value_type>
  static V log_predictive(const Shapes& shapes, const detail::PaddedRow<Work, D>& x) {
    detail::Compensated<V> sum;
    statistics_type::entry(x)([&](Index k, Work one) {
      sum += detail::log_share(shapes(k, one).high, shapes(k ^ 1, 0).high);
    });
    return sum.high;
  }
  static Bits predictive(const prior_type& prior) {
    return Bits::from_weights(prior.alpha(), prior.beta());
  }

  template <protocol::Summarising S>
  static Work log_evidence(const prior_type& prior, const S& data) {
    return detail::accurate_sum<Work>(prior.dimension(), [&](Index j) {
      return detail::dirichlet_log_evidence<Work>(
          2, [&](Index k) { return shape(prior, 2 * j + k); },
          [&](Index k) { return protocol::held(data).store[2 * j + k].sum; });
    });
  }

  template <protocol::Summarising S>
  static Bits fit_mle(const S& data) {
    return Bits::from_weights(data.successes(), data.failures());
  }
  template <int Size>
  static Bits fit_map(const IndependentBeta<Real, Size>& posterior) {
    const auto side = [&, mode = posterior.mode()](std::size_t which) {
      return detail::make_vector<Work, D>(mode.size(), [&](Index j) {
        return detail::mode_weights<Work>(posterior.alpha()[j], posterior.beta()[j],
                                          mode[j])[which];
      });
    };
    return Bits::from_weights(side(0), side(1));
  }
};

}  // namespace conjugacy
