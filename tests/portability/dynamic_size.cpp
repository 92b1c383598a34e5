#include "multivariate.hpp"

void portability::check_dynamic_size() { check_multivariate<double, Eigen::Dynamic>(); }
