#pragma once

#include "conjugacy/pairs/detail/factor_scorer.hpp"

// What LinearRegression and LinearGaussian share: rows z = (features, response), and a normal prior
// on the weights.

namespace conjugacy::detail {

/// Finds the root of the rows and of the prior, as pseudo-rows. Each weight is measured from the
/// heavier side, the prior's mean or 0, so that the other cannot swamp its digits; the root's
/// solution is the step from that `origin`. `spare` is what the prior will add to the residual.
/// False if no rows could have given the `Gram`.
template <Scalar T, int N, Gram G, EigenDense Lower, EigenDense Mean>
bool solve_least_squares(GramRoot<T, N>& root, const G& gram, const Lower& precision_factor,
                         const Mean& mean, T spare, T* origin) {
  const Index n = mean.size();
  root.factor.topLeftCorner(n, n) = precision_factor.template cast<T>();
  for (Index i = 0; i < n; ++i) {
    const auto row = root.factor.row(i).head(i + 1);
    origin[i] = mean[i] != 0 && row.squaredNorm() >= gram.entry(i, i).high ? T{mean[i]} : T{0};
    if (origin[i] != mean[i]) {
      root.factor.row(n).head(i + 1) += T{mean[i]} * row;
    }
  }
  return root.add(gram, origin, spare);
}

/// The same as the Cholesky factor of A, with responses as they are and the spare residual added.
template <Scalar T, int N, Gram G, EigenDense Lower, EigenDense Mean>
bool factorise_least_squares(GramRoot<T, N>& root, const G& gram, const Lower& precision_factor,
                             const Mean& mean, T spare) {
  const Index n = mean.size();
  PaddedScratch<T, N> origin(n);
  const bool definite =
      solve_least_squares(root, gram, precision_factor, mean, spare, origin.data());
  for (Index j = 0; j < n; ++j) {
    root.factor(n, j) +=
        root.factor.col(j).segment(j, n - j).dot(Vector<T>::Map(&origin[j], n - j));
  }
  root.factor(n, n) = sqrt(spare + root.residual());
  return definite;
}

/// The weights of least squares from the rows alone, which must determine them; and the residual.
template <int D, class Held, Scalar T>
std::pair<Vector<T, D>, T> fit_least_squares(const Held& held, T spare) {
  const Index n = held.store.dimension();
  GramRoot<T, one_more<D>> root(n + 1);
  root.add(held.store.gram(), nullptr, spare);
  for (Index j = 0; j < n; ++j) {
    if (!(root.factor(j, j) > 16 * epsilon<T> * root.factor.row(j).norm())) {
      fail(ErrorKind::domain_error, "fit_mle: the observations do not determine coordinate ", j,
           ", which depends on those before it");
    }
  }
  std::pair fit{root.template solution<D>(), root.residual()};
  root.factor(n, n) = sqrt(spare + fit.second);
  if (spare + fit.second > 0 ||
      held.store.gram().doubt(n) > 0x1p-90 * held.store.gram().square(n)) {
    require_fit_digits(held, root, n, false);
  }
  return fit;
}

}  // namespace conjugacy::detail
