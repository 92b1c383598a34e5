// expect: Variance{
// expect: StdDev{
#include <conjugacy/distributions/normal.hpp>

double mistake() { return conjugacy::Normal{0.0, 2.0}.mean(); }
