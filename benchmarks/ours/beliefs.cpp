#include <vector>

#include "ours/entries.hpp"
#include "ours/laws.hpp"

namespace bench {
namespace {

template <std::copyable Belief, std::copyable X>
double gibbs_step(Belief& belief, const X& x) {
  belief.forget(x);
  const double score = belief.log_predictive(x);
  belief.observe(x);
  return score;
}

template <int D>
void add_cluster(Contest& contest) {
  cj::Belief<cj::MultivariateNormal<double, D>> belief{make_norm_inv_wishart<double, D>(contest)};
  belief.observe_all(input_table<double, D, Eigen::RowMajor>(contest));
  add_row_loop<double>(contest, method,
                       [=, moves = contest.operation == "gibbs_step",
                        size = contest.input_width](const double* row) mutable {
                         const auto x = Vector<double, D>::Map(row, size);
                         return moves ? gibbs_step(belief, x) : belief.log_predictive_without(x);
                       });
}

void add_arms(Contest& contest) {
  std::vector<cj::Belief<cj::Bernoulli<>>> arms;
  for (Index i = 0; i < contest.form.count; ++i) {
    const double* row = contest.input<double>() + (i * contest.input_width);
    arms.emplace_back(cj::Beta{1, 1},
                      cj::Statistics<cj::Bernoulli<>>::from_counts(row[0] - 1, row[1] - 1));
  }
  contest.add<double>(method, [arms, rng = make_rng(), out = contest.output<double>()]() mutable {
    for (double* next = out; const auto& arm : arms) {
      *next++ = arm.sample(rng);
    }
  });
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) {
  if (contest.family == "beta") {
    add_arms(contest);
  } else if (contest.family == "categorical") {
    cj::Belief<cj::Categorical<>> belief{make_dirichlet<double, dynamic>(contest)};
    belief.observe_all(input_vector<int>(contest));
    add_label_loop(contest, method,
                   [belief](int label) mutable { return gibbs_step(belief, label); });
  } else {
    (contest.form.fixed ? add_cluster<base_dimension> : add_cluster<dynamic>)(contest);
  }
}
