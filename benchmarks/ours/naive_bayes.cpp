#include "contest/documents.hpp"
#include "ours/entries.hpp"
#include "ours/laws.hpp"

// Learns one class's words, and then scores each document under its predictive.
void bench::enter(Contest& contest) {
  contest.add_sum(method,
                  [prior = make_dirichlet<double, dynamic>(contest), counts = documents(contest)] {
                    cj::Belief<cj::Multinomial<>> belief{prior};
                    belief.observe_all(counts);
                    double total = 0;
                    for (Index i = 0; i < counts.rows(); ++i) {
                      total += belief.log_predictive(counts.row(i));
                    }
                    return total;
                  });
}
