// Hand-written Eigen: conjugate updates. They validate nothing and factorise nothing.
#include <Eigen/Core>
#include <array>
#include <concepts>
#include <cstdint>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "contest/loops.hpp"
#include "peers/blocks.hpp"
#include "peers/scatter.hpp"

namespace bench {
namespace {

constexpr auto listed = [](const auto& numbers) { return Values(numbers.begin(), numbers.end()); };

template <std::floating_point Real>
void add_block_scatter(Contest& contest) {
  const Index size = contest.form.dimension;
  with_row_blocks<Real>(contest, [&](auto block) {
    typename decltype(block(0, 0))::PlainObject centred(block_rows, size);
    add_scatter<Real, dynamic>(
        contest, "Eigen: rank update", block, [=](const auto& x, auto& mean, auto& psi) mutable {
          auto rows = centred.topRows(x.rows());
          rows = x.rowwise() - mean.transpose();
          psi.template selfadjointView<Eigen::Lower>().rankUpdate(rows.transpose());
        });
    Table<Real> columns(block_rows, size);
    add_scatter<Real, dynamic>(contest, "Eigen: by column", block,
                               [=](const auto& x, auto& mean, auto& psi) mutable {
                                 auto rows = columns.topRows(x.rows());
                                 rows = x.rowwise() - mean.transpose();
                                 for (Index j = 0; j < size; ++j) {
                                   for (Index i = j; i < size; ++i) {
                                     psi(i, j) += rows.col(i).dot(rows.col(j));
                                   }
                                 }
                               });
  });
}

template <std::floating_point Real, int D>
void add_row_scatter(Contest& contest, Sized<Real, D> /*sized*/) {
  if constexpr (D != dynamic) {
    with_row_blocks<Real, D>(contest, [&](auto block) {
      add_scatter<Real, D>(contest, "Eigen: fixed size, by row", block,
                           [](const auto& x, auto& mean, auto& psi) {
                             Square<Real, D> sum = Square<Real, D>::Zero();
                             for (Index row = 0; row < x.rows(); ++row) {
                               const Vector<Real, D> centred = x.row(row).transpose() - mean;
                               sum += centred.lazyProduct(centred.transpose());
                             }
                             psi += sum;
                           });
    });
  }
}

template <std::floating_point Real>
void add_normal(Contest& contest) {
  const auto update = [p = contest.parameters, x = input_vector<Real>(contest)] {
    const Real mean = x.mean();
    const double scatter = (x.array() - mean).square().sum();
    const auto n = static_cast<double>(x.size());
    const double shift = mean - p.location;
    const double share = n / (p.prior_count + n);
    return std::array{p.shape + (n / 2),
                      p.scale + ((scatter + (p.prior_count * share * shift * shift)) / 2),
                      p.prior_count + n, p.location + (share * shift)};
  };
  contest.add_summary("Eigen: two passes", update, listed);
}

template <std::integral Bit>
void add_bernoulli(Contest& contest) {
  const auto update = [p = contest.parameters, x = input_vector<Bit>(contest)] {
    const double ones = x.template cast<int>().sum();
    return std::array{p.shape + ones, p.second_shape + static_cast<double>(x.size()) - ones};
  };
  contest.add_summary("Eigen: sum", update, listed);
}

template <int Order>
void add_multivariate_bernoulli(Contest& contest) {
  const auto x = input_table<std::uint8_t, dynamic, Order>(contest);
  const Eigen::ArrayXd prior = to_vector<double>(contest.parameters.concentration);
  auto update = [=, ones = Eigen::ArrayXi(x.cols()),
                 post = Eigen::ArrayX2d(x.cols(), 2)]() mutable -> const Eigen::ArrayX2d& {
    if constexpr (Order == Eigen::ColMajor) {
      ones = x.template cast<int>().colwise().sum();
    } else {
      ones.setZero();
      for (Index row = 0; row < x.rows(); ++row) {
        ones += x.row(row).template cast<int>().array();
      }
    }
    post.col(0) = prior + ones.cast<double>();
    post.col(1) = prior + static_cast<double>(x.rows()) - ones.cast<double>();
    return post;
  };
  contest.add_summary("Eigen: sum", update, [](const auto& post) { return flatten(post); });
}

void add_categorical(Contest& contest) {
  const Eigen::VectorXd prior = to_vector<double>(contest.parameters.concentration);
  auto update = [=, x = input_vector<int>(contest), counts = Eigen::VectorXi(prior.size()),
                 post = prior]() mutable -> const Eigen::VectorXd& {
    counts.setZero();
    for (const int label : x) {
      ++counts[label];
    }
    post = prior + counts.cast<double>();
    return post;
  };
  contest.add_summary("Eigen: histogram", update, listed);
}

void add_posteriors(Contest& contest) {
  if (contest.family == "multivariate_normal") {
    with_real(contest, [&]<std::floating_point Real>(Real) { add_block_scatter<Real>(contest); });
    with_size<2, 8, 16>(contest, [&](auto sized) { add_row_scatter(contest, sized); });
  } else if (contest.family == "normal") {
    with_real(contest, [&]<std::floating_point Real>(Real) { add_normal<Real>(contest); });
  } else if (contest.family == "bernoulli") {
    (contest.form.element == Element::uint8 ? add_bernoulli<std::uint8_t>
                                            : add_bernoulli<int>)(contest);
  } else if (contest.family == "multivariate_bernoulli") {
    (contest.form.layout == Layout::columns ? add_multivariate_bernoulli<Eigen::ColMajor>
                                            : add_multivariate_bernoulli<Eigen::RowMajor>)(contest);
  } else if (contest.family == "categorical") {
    add_categorical(contest);
  }
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) {
  if (contest.operation == "posterior") {
    add_posteriors(contest);
  }
}
