#include "ours/entries.hpp"

void bench::enter(Contest& contest) {
  add_row_loop<double>(contest, method, [&p = contest.parameters](const double* row) {
    return cj::probability_greater(cj::Beta{p.shape, p.second_shape},
                                   cj::Beta{row[0], 1.6 * row[0] + std::sqrt(row[1])});
  });
}
