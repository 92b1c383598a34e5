#pragma once

#include "conjugacy/distributions/categorical.hpp"
#include "conjugacy/inference/blocks/count_labels.hpp"
#include "conjugacy/pairs/detail/dirichlet_update.hpp"

namespace conjugacy {
namespace detail {

/// The weight of each label.
template <Scalar T, int D>
struct LabelCounts : Summary<LabelCounts<T, D>, AnyLabel, Sums<T>, protocol::Tallies<T, D>> {
  using LabelCounts::Summary::Summary;
  using listed_type = AnyLabel;
  static constexpr const char* owner = "Categorical";

  /// From those weights.
  template <VectorLike C = BracedVector<T>>
  static LabelCounts from_counts(const C& counts) {
    const auto weights = vector_parameter<T, D, require_non_negative>({owner, "counts"}, counts);
    LabelCounts result(weights.size());
    auto& held = result.start_from(weights.sum());
    held.sums[0] = {};  // to be summed exactly
    for (Index k = 0; k < weights.size(); ++k) {
      result.add(k, weights[k]);
    }
    return result;
  }

  /// The weight of each label.
  [[nodiscard]] Vector<T, D> counts() const { return this->template tallies<D>("a count"); }

  /// A label, among `size`.
  struct Point {
    AnyLabel label;
    Index size;
  };
  static Point read(const AnyLabel& x, Index size) { return {x, size}; }
  CONJUGACY_INLINE static Refusal check(const Point& point) {
    const auto& [x, size] = point;
    if (!x.fits(size)) {
      return Refusal::of_size(x.size, size);
    }
    return is_label(x.value, size)
               ? Refusal{}
               : Refusal{x.size < 0 ? Fault::label : Fault::not_one_hot, x.value, "", size};
  }
  static auto entry(const Point& x) {
    return [k = static_cast<Index>(x.label.value)](const auto& visit)
               CONJUGACY_INLINE_LAMBDA { visit(k, T{1}); };
  }
  static int keep(const AnyLabel& x, Index /*size*/) { return static_cast<int>(x.value); }
  static void validate(const Sums<T>& sums, const auto& store) {
    require_total({owner, "count"}, sums[0], &store[0], store.size());
  }

  template <Number Element>
  using block_type = Element;
  static BlockRows block_rows(Index /*size*/, bool /*removable*/) {
    return {block_capacity, 1 << 16};
  }
  static bool add_block(auto& store, Tally<T>* /*sums*/, const auto& block, const auto& weights,
                        bool /*removable*/) {
    return count_labels(
        block.data, weights, store.size(),
        [tallies = &store[0], change = weights.change()](Index k, const Tally<T>& weight)
            CONJUGACY_INLINE_LAMBDA { tallies[k].add(weight, change); });
  }
};

}  // namespace detail

/// Categorical with a Dirichlet prior: each label's count adds to its alpha.
template <Scalar Real, int D>
struct conjugate_traits<Categorical<Real, D>> : detail::DirichletTraits<Real, D> {
  using observation_type = int;
  using statistics_type = detail::LabelCounts<Wide<Real>, D>;
  using scorer_type = protocol::TallyScorer<Categorical<Real, D>>;

  /// P(k) = alpha_k / the sum of all alpha.
  template <class Shapes>
  CONJUGACY_INLINE static auto log_predictive(const Shapes& alpha,
                                              const typename statistics_type::Point& x) {
    const auto k = static_cast<Index>(x.label.value);
    return detail::log_share(alpha(k, 1).high, alpha.others(k));
  }
  static Categorical<Real, D> predictive(const Dirichlet<Real, D>& prior) {
    return Categorical<Real, D>::from_weights(prior.alpha());
  }

  template <protocol::Summarising S>
  static Categorical<Real, D> fit_mle(const S& data) {
    return Categorical<Real, D>::from_weights(data.counts());
  }
};

}  // namespace conjugacy
