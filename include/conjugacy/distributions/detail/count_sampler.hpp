// Draws of counts, in constant expected time at any mean.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "conjugacy/distributions/detail/count_kernel.hpp"
#include "conjugacy/random/labels.hpp"
#include "conjugacy/random/sampler.hpp"

namespace conjugacy::detail {

/// Transformed rejection (Hormann, "The transformed rejection method for generating Poisson random
/// variables" and "The generation of binomial random variates", both 1993), for a mean of 10 or
/// more.
template <class Law>
struct TransformedRejection {
  Law law;
  double whole;  // the centre is whole + fraction, so that a huge one costs the offset no digits
  double fraction;
  double a;
  double b;
  double height;
  double squeeze;

  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V offset(const V& u, const V& edge) const {
    return mul_add(2 * a / edge + b, u, fraction);
  }

  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V log_level(const V& v, const V& edge) const {
    return log(v * height / (a / (edge * edge) + b));
  }

  template <Engine G>
  Count operator()(G& rng) const {
    // A stuck engine would never be accepted.
    for (int attempt = 0; attempt < 200; ++attempt) {
      const double u = uniform(rng) - 0.5;
      const double v = uniform(rng);
      const double edge = 0.5 - abs(u);
      const double step = floor(offset(u, edge));
      const auto k = Compensated<double>::sum(whole, step);
      if ((edge >= 0.07 && v <= squeeze) ||
          (k.high >= 0 && k.high <= law.top && log_level(v, edge) <= smooth_log_mass(law, k))) {
        return static_cast<Count>(whole) + static_cast<Count>(step);
      }
    }
    return static_cast<Count>(whole);
  }

  /// Tests every proposal in full, on lanes, and keeps those accepted. The centre is below 2^50.
  template <Engine G>
  void fill(G& rng, Count* out, Index count) const {
    const CountKernel<Law> kernel{law};
    Scratch<std::uint64_t, 2 * most_sampled_rows> words(2 * most_sampled_rows);
    Scratch<double, most_sampled_rows> draws(most_sampled_rows);
    for (Index done = 0; done < count;) {
      const Index tries = std::min(most_sampled_rows, round_up((count - done) * 9 / 8));
      random_words(rng, words.data(), 2 * tries);
      dispatch<double>([&, local = *this]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
        for (Index i = 0; i < tries; i += width<V>) {
          const V u = to_uniform<V>(words_at<V>(words.data(), i)) - 0.5;
          const V edge = 0.5 - abs(u);
          constexpr double rounder = 0x1.8p52;
          const V k = ((local.offset(u, edge) - 0.5 + rounder) - rounder) + local.whole;
          const V level =
              local.log_level(to_uniform<V>(words_at<V>(words.data(), tries + i)), edge);
          store(&draws[i], select(level < kernel.at(k), k, -1.0));
        }
      });
      for (Index i = 0; i < tries && done < count; ++i) {
        out[done] = static_cast<Count>(draws[i]);
        done += draws[i] >= 0 ? 1 : 0;
      }
    }
  }
};

inline constexpr double least_rejection_mean = 10;

inline TransformedRejection<PoissonLaw<double>> rejection_for(const PoissonLaw<double>& law) {
  const double b = 0.931 + 2.53 * sqrt(law.rate);
  const double whole = floor(law.rate);
  return {law,
          whole,
          (law.rate - whole) + 0.43,
          -0.059 + 0.02483 * b,
          b,
          1.1239 + 1.1328 / (b - 3.4),
          0.9277 - 3.6224 / (b - 2)};
}

/// For p up to 1/2.
inline TransformedRejection<BinomialLaw<double>> rejection_for(const BinomialLaw<double>& law) {
  const double spread = sqrt(law.mean.high * (1 - law.p));
  const double b = 1.15 + 2.53 * spread;
  const double whole = floor(law.mean.high);
  const double at_mode = exp(law.inside(Compensated<double>{floor(law.mean.high + law.p)}));
  return {law,
          whole,
          (law.mean.high - whole) + law.mean.low + 0.5,
          -0.0873 + 0.0248 * b + 0.01 * law.p,
          b,
          (2.83 + 5.1 / b) * spread * at_mode,
          0.92 - 4.2 / b};
}

/// One draw: by inversion if the mean is small.
template <class Law, Engine G>
Count draw_from_law(const Law& law, double mean, G& rng) {
  if (mean >= least_rejection_mean) {
    return rejection_for(law)(rng);
  }
  double mass = exp(law.at_zero());
  double left = uniform(rng) - mass;
  double k = 0;
  for (; left > 0 && k < law.top && (mass > 0x1p-64 || k < mean); k += 1) {
    mass *= law.ratio(k);
    left -= mass;
  }
  return static_cast<Count>(k);
}

template <Engine G>
Count draw_poisson(double rate, G& rng) {
  const double held = std::min(rate, static_cast<double>(largest_count));
  return draw_from_law(PoissonLaw<double>{held}, held, rng);
}

/// Takes both chances, so that the smaller keeps its digits.
template <Engine G>
Count draw_binomial(Count trials, double p, double q, G& rng) {
  const BinomialLaw<double> law{static_cast<double>(trials), std::min(p, q)};
  const Count k = std::min(draw_from_law(law, law.mean.high, rng), trials);
  return p <= q ? k : trials - k;
}

/// An alias table of every count that has any chance, if a batch is large enough to repay it.
class CountTable {
 public:
  /// Walks out from the mode. Unless `is_u_shaped`, the masses only fall from there.
  template <class Law>
  static std::optional<CountTable> of(const Law& law, Count mode, double stddev, Index draws,
                                      bool is_u_shaped = false) {
    const auto most = static_cast<std::size_t>(std::min<Index>(draws / 4 + 16, 1 << 16));
    if (draws < 32 || std::min(16 * stddev, law.top) > static_cast<double>(most) ||
        mode > Count{1} << 50) {
      return std::nullopt;
    }
    const double negligible = is_u_shaped ? 0 : 0x1p-70;
    std::vector<double> masses{1};
    Count first = mode;
    for (; first > 0 && masses.back() > negligible && masses.size() <= most; --first) {
      masses.push_back(masses.back() / law.ratio(static_cast<double>(first - 1)));
    }
    std::ranges::reverse(masses);
    for (auto k = static_cast<double>(mode);
         k < law.top && masses.back() > negligible && masses.size() <= most; k += 1) {
      masses.push_back(masses.back() * law.ratio(k));
    }
    const auto total =
        accurate_sum<double>(std::ssize(masses), [&](Index k) { return masses.data()[k]; });
    if (masses.size() > most || !is_finite(total) || (is_u_shaped && masses.back() == 0)) {
      return std::nullopt;
    }
    std::ranges::for_each(masses, [inverse = 1 / total](double& mass) { mass *= inverse; });
    return CountTable({masses.data(), std::ssize(masses)}, first);
  }

  template <Engine G>
  void fill(G& rng, const Block<Count>& block) const {
    table_.fill(rng, block, first_);
  }

 private:
  CountTable(AliasTable<-1> table, Count first) : table_(std::move(table)), first_(first) {}

  AliasTable<-1> table_;
  Count first_;
};

/// A batch of counts: from a table if there is one, and otherwise by `draw(rng, out, count)`.
template <class Draw>
struct CountSampler {
  std::optional<CountTable> table;
  Draw draw;

  template <Engine G>
  void fill(G& rng, const Block<Count>& block) const {
    table ? table->fill(rng, block) : draw(rng, block.data, block.rows);
  }
};
template <class Draw>
CountSampler(std::optional<CountTable>, Draw) -> CountSampler<Draw>;

/// Many draws from a Poisson law, or from a binomial one with p up to 1/2.
template <class Law, Engine G>
void draw_counts(const Law& law, double mean, G& rng, Count* out, Index count) {
  if (mean >= least_rejection_mean && mean < 0x1p50) {
    rejection_for(law).fill(rng, out, count);
  } else {
    std::generate_n(out, count, [&] { return draw_from_law(law, mean, rng); });
  }
}

/// Calls `finish(parameter)` on draws of a scalar sampler, which are made a block at a time.
template <Sampler S, Engine G, std::invocable<double> Finish>
void draw_compound(const S& sampler, G& rng, Count* out, Index count, const Finish& finish) {
  Scratch<double, 4 * most_sampled_rows> variates(4 * most_sampled_rows);
  Scratch<double, most_sampled_rows> parameters(most_sampled_rows);
  for (Index first = 0; first < count; first += most_sampled_rows) {
    const Index rows = std::min(most_sampled_rows, count - first);
    draw_block(sampler, rng, variates.data(), Block<double>{parameters.data(), 0, rows, 1});
    std::transform(parameters.data(), parameters.data() + rows, out + first, finish);
  }
}

}  // namespace conjugacy::detail
