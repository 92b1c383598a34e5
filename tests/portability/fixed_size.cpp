#include "multivariate.hpp"

void portability::check_fixed_size() { check_multivariate<float, 3>(); }
