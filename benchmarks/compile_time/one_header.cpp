// The coin of conjugacy.cpp, on the header of one distribution.
#include <conjugacy/distributions/beta.hpp>
#include <cstdio>

int main(int argc, char** /*argv*/) {
  const conjugacy::Beta coin{4.0 + argc, 3.0 - argc};
  std::printf("%.6f %.6f\n", coin.log_pdf(0.5), coin.cdf(0.5));
}
