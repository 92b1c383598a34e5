// expect: Statistics of another likelihood
#include <conjugacy/conjugacy.hpp>

namespace cj = conjugacy;

auto mistake(const cj::Dirichlet<>& prior,
             const cj::Statistics<cj::MultivariateBernoulli<>>& bits) {
  return cj::posterior<cj::Categorical<>>(prior, bits);
}
