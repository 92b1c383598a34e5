// The rows that time interop/tbb.hpp against the library's own serial calls.
#pragma once

#include <concepts>

#include "ours/entries.hpp"
#include "ours/laws.hpp"

namespace bench {

/// `sample`, `score` and `update` stand for `sample_into`, `log_pdf_into` and `posterior`.
template <std::copyable Sample, std::copyable Score, std::copyable Update>
void add_parallel_rows(Contest& contest, const char* name, Sample sample, Score score,
                       Update update) {
  auto out = output_vector<double>(contest);
  const auto xs = input_table<double>(contest);
  if (contest.operation == "parallel_sample") {
    const cj::Gamma law{contest.parameters.shape, cj::Scale{contest.parameters.scale}};
    contest.add<double>(name, [=, rng = make_rng()]() mutable { sample(law, rng, out); });
  } else if (contest.operation == "parallel_log_pdf") {
    contest.add<double>(name, [=, law = make_multivariate_normal<double, dynamic>(
                                      contest)]() mutable { score(law, xs, out); });
  } else if (contest.operation == "parallel_posterior") {
    contest.add_summary(
        name,
        [=, prior = make_norm_inv_wishart<double, dynamic>(contest)] { return update(prior, xs); },
        [](const auto& post) { return flatten(post.delta(), post.psi()); });
  }
}

}  // namespace bench
