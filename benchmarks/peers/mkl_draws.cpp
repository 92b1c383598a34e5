// MKL's vector statistics library, on SFMT19937.
#include <mkl.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "contest/loops.hpp"
#include "peers/blocks.hpp"
#include "peers/compound_draws.hpp"
#include "peers/mkl.hpp"

namespace bench {
namespace {

using Stream = std::shared_ptr<void>;

Stream make_stream() {
  VSLStreamStatePtr stream = nullptr;
  vslNewStream(&stream, VSL_BRNG_SFMT19937, 1);
  return {stream, [](VSLStreamStatePtr state) { vslDeleteStream(&state); }};
}

/// Walker's alias method: slot k gives k below its threshold, and its alias above.
struct AliasTable {
  std::vector<std::uint32_t> threshold;
  std::vector<std::uint32_t> alias;

  explicit AliasTable(Values mass) : threshold(mass.size()), alias(mass.size()) {
    std::vector<std::uint32_t> light;
    std::vector<std::uint32_t> heavy;
    for (std::uint32_t k = 0; k < mass.size(); ++k) {
      alias[k] = k;
      mass[k] *= static_cast<double>(mass.size());
      (mass[k] < 1 ? light : heavy).push_back(k);
    }
    while (!light.empty() && !heavy.empty()) {
      const std::uint32_t slot = light.back();
      const std::uint32_t donor = heavy.back();
      light.pop_back();
      threshold[slot] = static_cast<std::uint32_t>(std::ldexp(mass[slot], 32));
      alias[slot] = donor;
      mass[donor] -= 1 - mass[slot];
      if (mass[donor] < 1) {
        heavy.pop_back();
        light.push_back(donor);
      }
    }
  }
};

/// MKL has no categorical sampler, so this feeds an alias table with its bits, 32 a draw.
void add_categorical(Contest& contest, const Stream& stream) {
  const AliasTable table{contest.parameters.probabilities};
  contest.add<int>("MKL: bits + alias table", [=, out = contest.output<std::uint32_t>(),
                                               count = contest.form.count] {
    const auto draw_block = [&](Index first, Index rows) {
      std::uint32_t* labels = out + first;
      viRngUniformBits32(VSL_RNG_METHOD_UNIFORMBITS32_STD, stream.get(), static_cast<int>(rows),
                         labels);
      std::transform(labels, labels + rows, labels, [&](std::uint64_t bits) {
        const std::uint64_t scaled = bits * table.alias.size();
        const auto slot = static_cast<std::uint32_t>(scaled >> 32U);
        const std::uint32_t alias = table.alias[slot];
        const std::uint32_t keep = static_cast<std::uint32_t>(scaled) < table.threshold[slot];
        // Arithmetic, because a branch here is mispredicted.
        return alias + ((slot - alias) & (0U - keep));
      });
    };
    for_each_block(count, draw_block, 4 * block_rows);
  });
}

void add_counts(Contest& contest, const Stream& stream) {
  const Parameters& p = contest.parameters;
  const auto add = [&](auto routine, int method, auto... parameters) {
    contest.add<int>("MKL: counts", [=, out = contest.output<int>(), n = contest.form.count] {
      routine(method, stream.get(), static_cast<int>(n), out, parameters...);
    });
  };
  if (contest.family == "poisson") {
    add(viRngPoisson, VSL_RNG_METHOD_POISSON_PTPE, p.mean_count);
  } else if (contest.family == "binomial") {
    add(viRngBinomial, VSL_RNG_METHOD_BINOMIAL_BTPE, p.trials, p.probability);
  } else if (contest.family == "negative_binomial" && contest.form.shape < huge_shape) {
    // At millions of successes its draws disagree with every other contestant's.
    add(viRngNegbinomial, VSL_RNG_METHOD_NEGBINOMIAL_NBAR, p.successes, p.probability);
  }
}

template <std::floating_point Real>
void add_batch_draws(Contest& contest, const Stream& stream) {
  constexpr auto gaussian = routine<Real>(vsRngGaussian, vdRngGaussian);
  constexpr auto gamma = routine<Real>(vsRngGamma, vdRngGamma);
  const Parameters& p = contest.parameters;
  const auto n = static_cast<int>(contest.form.count);
  const auto shape = static_cast<Real>(p.shape);
  const auto scale = static_cast<Real>(p.scale);
  Real* out = contest.output<Real>();
  if (contest.family == "normal") {
    contest.add<Real>("MKL: ICDF", [=, mean = static_cast<Real>(p.location)] {
      gaussian(VSL_RNG_METHOD_GAUSSIAN_ICDF, stream.get(), n, out, mean, scale);
    });
    contest.add<Real>("MKL: Box-Muller", [=, mean = static_cast<Real>(p.location)] {
      gaussian(VSL_RNG_METHOD_GAUSSIAN_BOXMULLER2, stream.get(), n, out, mean, scale);
    });
  } else if (contest.family == "gamma") {
    contest.add<Real>("MKL: gamma", [=] {
      gamma(VSL_RNG_METHOD_GAMMA_GNORM, stream.get(), n, out, shape, 0, scale);
    });
  } else if (contest.family == "beta") {
    contest.add<Real>("MKL: beta", [=, second = static_cast<Real>(p.second_shape)] {
      routine<Real>(vsRngBeta, vdRngBeta)(VSL_RNG_METHOD_BETA_CJA, stream.get(), n, out, shape,
                                          second, 0, 1);
    });
  } else if (contest.family == "bernoulli") {
    contest.add<int>("MKL: Bernoulli", [=, bits = contest.output<int>(), chance = p.probability] {
      viRngBernoulli(VSL_RNG_METHOD_BERNOULLI_ICDF, stream.get(), n, bits, chance);
    });
  } else if (contest.family == "categorical") {
    add_categorical(contest, stream);
  } else if (contest.family == "multivariate_normal") {
    const int size = contest.form.dimension;
    const Vector<Real> mean = to_vector<Real>(p.mean);
    const Square<Real> factor = to_square<Real>(p.factor, size).transpose();
    contest.add<Real>("MKL: multivariate ICDF", [=] {
      routine<Real>(vsRngGaussianMV, vdRngGaussianMV)(VSL_RNG_METHOD_GAUSSIANMV_ICDF, stream.get(),
                                                      n, out, size, VSL_MATRIX_STORAGE_FULL,
                                                      mean.data(), factor.data());
    });
  }

  add_counts(contest, stream);
  const auto normals = [=](Real* to, Index count) {
    gaussian(VSL_RNG_METHOD_GAUSSIAN_ICDF, stream.get(), static_cast<int>(count), to, 0, 1);
  };
  const auto gammas = [=](Real a, Real* to, Index count) {
    gamma(VSL_RNG_METHOD_GAMMA_GNORM, stream.get(), static_cast<int>(count), to, a, 0, 1);
  };
  add_compound_draws<Real>(contest, {"MKL: variates", normals, gammas});
}

template <std::floating_point Real>
void add_single_draws(Contest& contest, const Stream& stream) {
  add_row_loop<Real>(contest, "MKL: one draw", [=, is_beta = contest.family == "beta"](auto* row) {
    Real draw = 0;
    if (is_beta) {
      routine<Real>(vsRngBeta, vdRngBeta)(VSL_RNG_METHOD_BETA_CJA, stream.get(), 1, &draw, row[0],
                                          row[1], 0, 1);
    } else {
      routine<Real>(vsRngGaussian, vdRngGaussian)(VSL_RNG_METHOD_GAUSSIAN_ICDF, stream.get(), 1,
                                                  &draw, row[0], row[1]);
    }
    return draw;
  });
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) {
  use_one_thread();
  with_real(contest, [&]<std::floating_point Real>(Real) {
    if (contest.operation == "sample") {
      add_batch_draws<Real>(contest, make_stream());
    } else if (contest.is("new_sample", "beta") || contest.is("new_sample", "normal")) {
      add_single_draws<Real>(contest, make_stream());
    }
  });
}
