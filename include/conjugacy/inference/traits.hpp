#pragma once

#include <Eigen/Core>
#include <concepts>
#include <string_view>

#include "conjugacy/core/fields.hpp"

namespace conjugacy {

/// Pairs a likelihood with its conjugate prior. A specialisation has `prior_type`,
/// `observation_type` and `statistics_type`, and the static functions `posterior(prior, stats)`,
/// `predictive(prior, known...)` and `log_evidence(prior, stats)`; optionally `fit_mle(stats)`.
/// docs/extending.md has the whole protocol.
template <class L>
struct conjugate_traits {};  // NOLINT(readability-identifier-naming)

/// A likelihood that has a conjugate prior.
template <class L>
concept Likelihood = requires {
  typename conjugate_traits<L>::prior_type;
  typename conjugate_traits<L>::observation_type;
  typename conjugate_traits<L>::statistics_type;
};

/// The conjugate prior of a likelihood.
template <Likelihood L>
using conjugate_prior_t = typename conjugate_traits<L>::prior_type;

namespace detail {

template <class L, class Prior>
struct SizedLike {
  using type = L;
};
template <template <class, int> class L, template <class, int> class Prior, class Real, int D>
struct SizedLike<L<Real, Eigen::Dynamic>, Prior<Real, D>> {
  using type = L<Real, D>;
};

/// L, with a dynamic size replaced by the prior's.
template <class L, class Prior>
using Matched = typename SizedLike<L, std::remove_cvref_t<Prior>>::type;

}  // namespace detail

/// Whether `Prior` is conjugate to L. An L of dynamic size accepts a prior of any fixed size.
template <class L, class Prior>
concept ConjugatePair =
    Likelihood<L> &&
    std::same_as<std::remove_cvref_t<Prior>, conjugate_prior_t<detail::Matched<L, Prior>>>;

namespace detail {

template <class Prior>
concept HasDimension = requires(Prior prior) { prior.dimension(); };

/// "the prior is Beta<Real>", for the compiler to print: a `static_assert` cannot build its text.
template <class Prior>
inline constexpr auto prior_hint = FieldName("the prior is another type");
template <class Prior>
  requires requires { std::string_view{Prior::name}; }
inline constexpr auto prior_hint<Prior> = FieldName<std::string_view{Prior::name}.size() + 23>{
    "the prior is ", Prior::name, HasDimension<Prior> ? "<Real, D>" : "<Real>"};

template <FieldName Hint, class Given>
inline constexpr bool is_conjugate = false;

/// The prior, or the one compile error of a wrong pairing.
template <Likelihood L, class Prior>
const conjugate_prior_t<Matched<L, Prior>>& checked_prior(const Prior& prior) {
  using Needed = conjugate_prior_t<Matched<L, Prior>>;
  if constexpr (ConjugatePair<L, Prior>) {
    return prior;  // NOLINT(bugprone-return-const-ref-from-parameter)
  } else {
    static_assert(is_conjugate<prior_hint<Needed>, Prior>, "pass a conjugate_prior_t<L>");
    return reinterpret_cast<const Needed&>(prior);  // never compiled; it stops further errors
  }
}

template <Likelihood L>
using StatisticsOf = typename conjugate_traits<L>::statistics_type;
template <Likelihood L>
using ObservationOf = typename conjugate_traits<L>::observation_type;
template <Likelihood L>
using RealOfPair = typename conjugate_prior_t<L>::scalar_type;

/// False, but only once a template is used.
template <class>
inline constexpr bool never = false;

}  // namespace detail
}  // namespace conjugacy
