#include <boost/math/differentiation/autodiff.hpp>

#include "support/any_scalar.hpp"

namespace support {

TEST_CASE("Autodiff gives the derivatives of densities and evidence") {
  for_each_reference(
      [](const std::string& name, double t, const std::string& value, double derivative) {
        const auto got = cases_at(boost::math::differentiation::make_fvar<double, 1>(t)).at(name);
        check_near("the value and its derivative", {got.derivative(0), got.derivative(1)},
                   {std::stold(value), derivative}, 1e-13L);
      });
}

}  // namespace support
