// Runs the laws over a likelihood, in every precision and at both kinds of size. The arguments are
// the prior's parameters, which float must hold exactly:
//
//   check_pair_laws<cj::Bernoulli>(2.5, 4.0);
//   check_pair_laws<cj::Categorical, 3>(vector_of({2.5, 4, 3}));
#pragma once

#include <concepts>

#include "support/instances.hpp"
#include "support/pair_laws.hpp"

namespace support {

template <class L, class Prior>
Model model_of(const Prior& prior) {
  Model model;
  cj::Rng rng{3};

  for (int i = 0; i < 37; ++i) {
    Point& x = model.data.emplace_back(Form<L>::draw(prior.mean(), rng));
    for (Wide& entry : x) entry = static_cast<float>(entry);  // The same data in every precision.
  }
  for (int i = 0; i < 8; ++i) model.thetas.push_back(flatten(prior.sample(rng)));

  using Theta = typename Prior::value_type;
  const auto posterior = cj::posterior<L>(prior, Form<L>::many(model.data));
  model.log_prior = [=](const Point& theta) { return prior.log_pdf(unflatten<Theta>(theta)); };
  model.log_posterior = [=](const Point& theta) {
    return posterior.log_pdf(unflatten<Theta>(theta));
  };
  model.log_likelihood = [](const Point& theta, const Points& data) {
    Wide sum = 0;
    for (const Point& x : data) sum += Form<L>::log_likelihood(unflatten<Theta>(theta), x);
    return sum;
  };
  return model;
}

template <class L, class... Parameters>
void check_pair_type(const AnyPair& reference, const Points& data,
                     const Parameters&... parameters) {
  using Prior = cj::conjugate_prior_t<L>;
  using Real = typename Prior::scalar_type;
  static_assert(cj::ConjugatePair<L, Prior>);
  static_assert(size_of<Prior> == size_of<L>);
  INFO(describe<Prior>());

  const auto prior = make<Prior>(unchanged, parameters...);
  const Prior given_others =
      cj::posterior<L>(prior, Form<L>::many(slice(data, 0, std::ssize(data) - 1)));

  check_instance_laws(PairOf<L>{prior}, reference, data,
                      Form<L>::predict(given_others, data.back()), epsilon_of<Real>);
}

template <class Widest, class... Others, class... Parameters>
void check_pair_types(TypeList<Widest, Others...> /*types*/, const Parameters&... parameters) {
  const auto prior = make<cj::conjugate_prior_t<Widest>>(unchanged, parameters...);
  const PairOf<Widest> reference{prior};
  const Model model = model_of<Widest>(prior);
  check_bayes_identity(reference, model, pair_tolerance(epsilon_of<Wide>));
  check_fits_are_maxima(reference, model);
  check_pair_type<Widest>(reference, model.data, parameters...);
  (check_pair_type<Others>(reference, model.data, parameters...), ...);
}

template <template <class> class Likelihood, class... Parameters>
void check_pair_laws(const Parameters&... parameters) {
  check_pair_types(EveryPrecision<Likelihood>{}, parameters...);
}

template <template <class, int> class Likelihood, int Size, class... Parameters>
void check_pair_laws(const Parameters&... parameters) {
  check_pair_types(EveryPrecisionAndSize<Likelihood, Size>{}, parameters...);
}

template <class L, class... Parameters>
void check_draws_make_a_likelihood(const Parameters&... parameters) {
  const auto prior = make<cj::conjugate_prior_t<L>>(unchanged, parameters...);
  INFO(describe<L>() << ": " << prior);
  cj::Rng rng{5};
  for (int i = 0; i < 100; ++i) REQUIRE_NOTHROW(L{prior.sample(rng)});
}

template <class... Likelihoods, class... Parameters>
void check_vague_prior(TypeList<Likelihoods...> /*types*/, const Parameters&... parameters) {
  (check_draws_make_a_likelihood<Likelihoods>(parameters...), ...);
}

}  // namespace support
