// expect: Rate{
// expect: Scale{
#include <conjugacy/distributions/gamma.hpp>

double mistake() { return conjugacy::Gamma{2.0, 3.0}.mean(); }
