// A Kalman filter as a microcontroller would run it: in float, with no heap and no exceptions.
// A slow, rough position fix and a fast speedometer feed one state.
#define EIGEN_NO_MALLOC  // any allocation by Eigen now stops the program

#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstdio>
#include <cstdlib>

namespace cj = conjugacy;

int main() {
  using Sensors = cj::LinearGaussian<float, 4>;  // east, north, and the speed along each
  constexpr float dt = 0.1F;
  Eigen::Matrix4f motion = Eigen::Matrix4f::Identity();
  motion(0, 2) = motion(1, 3) = dt;
  const Eigen::Matrix<float, 4, 2> push{{dt * dt / 2, 0}, {0, dt * dt / 2}, {dt, 0}, {0, dt}};
  const Eigen::Matrix4f jolts = push * push.transpose();  // accelerations of about 1
  const Eigen::Matrix<float, 2, 4> sees_position = Eigen::Matrix<float, 2, 4>::Identity();
  const Eigen::RowVector4f sees_east_speed{0, 0, 1, 0};

  cj::Rng rng{1};
  const cj::Normal unit{0.0F, cj::StdDev{1.0F}};
  const auto two_normals = [&] { return Eigen::Vector2f{unit.sample(rng), unit.sample(rng)}; };
  Eigen::Vector4f truth{0, 0, 1, 0};
  cj::Belief<Sensors> belief{{truth, 100 * Eigen::Matrix4f::Identity()}};

  constexpr int steps = 5000;
  float east_error = 0;
  float surprise = 0;
  for (int step = 0; step < steps; ++step) {
    truth = motion * truth + push * two_normals();
    belief =
        cj::Belief<Sensors>{cj::affine(belief.posterior(), motion, Eigen::Vector4f::Zero(), jolts)};
    belief.observe({truth[2] + 0.1F * unit.sample(rng), sees_east_speed, cj::Variance{0.01F}});
    if (step % 10 == 0) {
      // Every seventh fix is garbage, which try_observe turns away.
      const Eigen::Vector2f fix = truth.head<2>() + (step % 70 == 0 ? NAN : 3) * two_normals();
      static_cast<void>(belief.try_observe({fix, sees_position, 9 * Eigen::Matrix2f::Identity()}));
    }
    const auto state = belief.posterior();
    east_error += std::pow(state.mean()[0] - truth[0], 2.0F) / steps;
    surprise += state.mahalanobis_squared(truth) / steps;
  }

  std::printf("A fix is good to 3 m; the filter has east to %.2f m.\n", std::sqrt(east_error));
  std::printf("Its mean squared Mahalanobis error is %.2f, where an honest filter gives 4.\n",
              surprise);
  return east_error < 1 && std::abs(surprise - 4) < 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
