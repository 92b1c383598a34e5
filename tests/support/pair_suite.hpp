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

// The data and the thetas come from `source`.
template <class L, class Prior>
Model model_of(const Prior& prior, const Prior& source) {
  Model model;
  cj::Rng rng{3};

  for (int i = 0; i < 37; ++i) {
    Point& x = model.data.emplace_back(Form<L>::draw(source.mean(), rng));
    for (Wide& entry : x) entry = static_cast<float>(entry);  // The same data in every precision.
  }
  for (int i = 0; i < 8; ++i) model.thetas.push_back(flatten(source.sample(rng)));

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
void check_pair_type(const AnyPair& reference, const Model& model,
                     const Parameters&... parameters) {
  const Points& data = model.data;
  using Prior = cj::conjugate_prior_t<L>;
  using Real = typename Prior::scalar_type;
  static_assert(cj::ConjugatePair<L, Prior>);
  static_assert(size_of<Prior> == size_of<L>);
  INFO(describe<Prior>());

  const auto prior = make<Prior>(unchanged, parameters...);
  const Prior given_others =
      cj::posterior<L>(prior, Form<L>::many(slice(data, 0, std::ssize(data) - 1)));

  check_instance_laws(PairOf<L>{prior}, reference, model,
                      Form<L>::predict(given_others, data.back()), epsilon_of<Real>);
}

template <class Widest, class... Others, class... Parameters>
void check_pair_types(TypeList<Widest, Others...> /*types*/, const Parameters&... parameters) {
  const auto prior = make<cj::conjugate_prior_t<Widest>>(unchanged, parameters...);
  const PairOf<Widest> reference{prior};
  const Model model = model_of<Widest>(prior, prior);
  check_bayes_identity(reference, model, pair_tolerance(epsilon_of<Wide>));
  check_fits_are_maxima(reference, model);
  check_pair_type<Widest>(reference, model, parameters...);
  (check_pair_type<Others>(reference, model, parameters...), ...);
}

template <template <class> class Likelihood, class... Parameters>
void check_pair_laws(const Parameters&... parameters) {
  check_pair_types(EveryPrecision<Likelihood>{}, parameters...);
}

template <template <class, int> class Likelihood, int Size, class... Parameters>
void check_pair_laws(const Parameters&... parameters) {
  check_pair_types(EveryPrecisionAndSize<Likelihood, Size>{}, parameters...);
}

// The same laws in long double under weak, strong and lopsided priors, on data that a mild one
// gives. Those priors make the two sides of Bayes' rule cancel, so it is held to the digits of
// double.
template <class L>
void check_other_priors(const cj::conjugate_prior_t<L>& mild,
                        const std::vector<cj::conjugate_prior_t<L>>& priors) {
  for (const auto& prior : priors) {
    INFO(prior);
    const PairOf<L> pair{prior};
    const Model model = model_of<L>(prior, mild);
    const auto given_others =
        cj::posterior<L>(prior, Form<L>::many(slice(model.data, 0, std::ssize(model.data) - 1)));
    check_bayes_identity(pair, model, pair_tolerance(epsilon_of<double>));
    check_instance_laws(pair, pair, model, Form<L>::predict(given_others, model.data.back()),
                        epsilon_of<double>);
  }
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
