// The normal-inverse-Wishart update by two passes: the mean, then the scatter about it.
#pragma once

#include <Eigen/Core>
#include <concepts>
#include <string>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "peers/blocks.hpp"

namespace bench {

template <std::floating_point Real, int D>
struct Updated {
  Vector<Real, D> delta;
  Square<Real, D> psi;
};

/// `accumulate(rows, mean, psi)` adds the scatter of a block to the lower triangle of `psi`.
template <std::floating_point Real, int D, std::copy_constructible Block,
          std::copy_constructible Accumulate>
void add_scatter(Contest& contest, const std::string& method, Block block, Accumulate accumulate) {
  const Parameters& p = contest.parameters;
  const Index count = contest.form.count;
  const auto n = static_cast<Real>(count);
  const auto gamma = static_cast<Real>(p.prior_count);
  const Updated<Real, D> prior{to_vector<Real, D>(p.mean),
                               to_square<Real, D>(p.covariance, contest.form.dimension)};
  auto update = [=, post = prior, mean = prior.delta]() mutable -> const Updated<Real, D>& {
    mean.setZero();
    for_each_block(count, [&](Index first, Index rows) {
      mean += block(first, rows).colwise().sum().transpose();
    });
    mean /= n;
    post.delta = mean - prior.delta;
    post.psi =
        prior.psi + (gamma * n / (gamma + n) * post.delta.lazyProduct(post.delta.transpose()));
    post.delta = prior.delta + (n / (gamma + n) * post.delta);
    for_each_block(
        count, [&](Index first, Index rows) { accumulate(block(first, rows), mean, post.psi); });
    return post;
  };
  contest.add_summary(method, update, [](const Updated<Real, D>& post) {
    return flatten(post.delta, Square<Real>(post.psi.template selfadjointView<Eigen::Lower>()));
  });
}

}  // namespace bench
