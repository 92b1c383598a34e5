// Enters the library's batch calls, with the data in the form that the contest asks for.
#pragma once

#include <Eigen/Core>
#include <concepts>
#include <conjugacy/conjugacy.hpp>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "contest/loops.hpp"

namespace bench {

namespace cj = conjugacy;

inline constexpr const char* method = "conjugacy";

inline cj::Rng make_rng() { return cj::Rng{2718}; }

/// Layouts other than columns are compiled only for the sizes that the catalogue varies them at.
template <std::floating_point Real, int D>
inline constexpr bool has_layouts =
    std::same_as<Real, double> && (D == dynamic || D == base_dimension);

/// Calls `body` with the input as a matrix in either order, or as a std::vector of vectors.
template <std::floating_point Real, int D, std::copy_constructible Body>
void with_vectors(const Contest& contest, Body body) {
  if (contest.form.layout == Layout::columns) {
    body(input_table<Real, D>(contest));
  } else if constexpr (has_layouts<Real, D>) {
    if (contest.form.layout == Layout::rows) {
      body(input_table<Real, D, Eigen::RowMajor>(contest));
    } else {
      body(input_range<Real, D>(contest));
    }
  }
}

template <cj::Distribution Law, std::copy_constructible Data>
void add_log_pdf(Contest& contest, const Law& law, const Data& xs) {
  using Real = typename Law::scalar_type;
  contest.add<Real>(method, [=, out = output_vector<Real>(contest)]() mutable {
    cj::log_pdf_into(law, xs, out);
  });
}

/// `log_pdf` or `log_likelihood`, whichever the contest is for.
template <cj::Distribution Law, std::copy_constructible Data>
void add_density(Contest& contest, const Law& law, const Data& xs) {
  if (contest.operation == "log_pdf") {
    add_log_pdf(contest, law, xs);
  } else if (contest.operation == "log_likelihood") {
    contest.add_sum(method, [=] { return cj::log_likelihood(law, xs); });
  }
}

template <Number T, cj::Distribution Law, std::copy_constructible Out>
void add_draws(Contest& contest, const Law& law, Out out, Layout layout = Layout::rows) {
  if (contest.operation == "sample") {
    contest.add<T>(
        method, [=, rng = make_rng()]() mutable { cj::sample_into(law, rng, out); }, layout);
  }
}

/// Draws and densities, for a distribution over one real number.
template <cj::Distribution Law>
void add_scalar_batches(Contest& contest, const Law& law) {
  using Real = typename Law::scalar_type;
  add_draws<Real>(contest, law, output_vector<Real>(contest));
  add_density(contest, law, input_vector<Real>(contest));
}

template <int D, cj::Distribution Law>
void add_vector_draws(Contest& contest, const Law& law) {
  using Real = typename Law::scalar_type;
  if (contest.form.layout == Layout::columns) {
    add_draws<Real>(contest, law, output_table<Real, D>(contest), Layout::columns);
  } else if constexpr (has_layouts<Real, D>) {
    add_draws<Real>(contest, law, output_table<Real, D, Eigen::RowMajor>(contest));
  }
}

/// Draws into a std::vector of values that own their storage, reused from call to call.
template <cj::Distribution Law, std::invocable<const typename Law::value_type&> Flatten>
void add_owned_draws(Contest& contest, const Law& law, Flatten flatten_draw) {
  const auto draws = std::make_shared<std::vector<typename Law::value_type>>(contest.form.count);
  contest.entries.push_back({method,
                             [=, rng = make_rng()]() mutable { cj::sample_into(law, rng, *draws); },
                             [=](Index row) { return flatten_draw(draws->begin()[row]); }});
}

template <std::destructible Likelihood, cj::Distribution Prior, std::copy_constructible Data,
          std::invocable<const Prior&> Flatten>
void add_posterior(Contest& contest, const Prior& prior, const Data& xs, Flatten parameters_of) {
  if (contest.operation == "posterior") {
    contest.add_summary(
        method, [=] { return cj::posterior<Likelihood>(prior, xs); }, parameters_of);
  }
}

}  // namespace bench
