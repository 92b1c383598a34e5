// expect: is NormInvGamma<Real>
#include <conjugacy/conjugacy.hpp>
#include <vector>

double mistake(const conjugacy::Beta<>& prior, const std::vector<double>& heights) {
  const auto posterior = conjugacy::posterior<conjugacy::Normal<>>(prior, heights);
  return posterior.alpha();
}
