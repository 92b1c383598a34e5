// Reads the types whose keys were different in format version 1. `old` is a `JsonObject`.
#pragma once

#include <string_view>

#include "conjugacy/conjugacy.hpp"

namespace conjugacy::detail::version_1 {

/// A sum, or a vector or a matrix of them.
template <class Values>
struct Parts {
  Values high;
  Values low;

  [[nodiscard]] auto fields() const { return std::tuple{field<"high">(high), field<"low">(low)}; }
};

/// The statistics of `Categorical`, which those of `Multinomial` held too.
template <Scalar T, int D>
struct Labels {
  Parts<Vector<T, D>> counts;
  Parts<T> total;

  [[nodiscard]] auto fields() const {
    return std::tuple{field<"counts">(counts), field<"total">(total)};
  }
};

/// The statistics of `Normal`, which those of `NormalKnownVariance` held too.
template <Scalar T, int D>
struct Centred {
  Parts<T> count;
  Vector<T, D> centre;
  Parts<Vector<T, D>> sums;
  Parts<Matrix<T, D>> products;
  Vector<T, D> peak;

  [[nodiscard]] auto fields() const {
    return std::tuple{field<"count">(count), field<"centre">(centre), field<"sums">(sums),
                      field<"products">(products), field<"peak">(peak)};
  }
};

/// Version 1 kept no bounds, but the peak of each sum. This turns one into the other, and makes a
/// history. A count that is not whole is the only sign of decay.
template <Scalar T>
struct Upgrade {
  const char* owner;
  Tally<T> count;
  bool decayed = floor(count.value()) != count.value() || count.sum.low != 0;

  [[nodiscard]] T error(T value, T peak) const {
    const bool doubted =
        decayed && require_non_negative({owner, "peak"}, peak) > 0x1p20 * abs(value);
    return peak * epsilon<T> * (doubted ? T{1} : T{16 * epsilon<T>});
  }

  /// Decay could take the count to 0 a little before the other sums.
  [[nodiscard]] Tally<T> sum(const Parts<T>& parts, T peak = 0) const {
    const bool is_dust = count.value() == 0 && abs(parts.high) < sqrt(smallest_normal<T>);
    return is_dust ? Tally<T>{}
                   : Tally<T>{{parts.high, parts.low},
                              peak > parts.high ? error(parts.high, peak) : T{0}};
  }

  template <EigenDense Values>
  static SavedParts<Values> exact(const Parts<Values>& parts) {
    return {parts.high, parts.low, Values::Zero(parts.high.rows(), parts.high.cols())};
  }

  template <int N>
  [[nodiscard]] SavedParts<Matrix<T, N>> triangle(const Parts<Matrix<T, N>>& parts,
                                                  const Vector<T, N>& peak) const {
    require_size({owner, "peak"}, peak.size(), parts.high.rows());
    require_size({owner, "a row of products"}, parts.high.cols(), parts.high.rows());
    auto result = exact(parts);
    for (Index j = 0; j < peak.size(); ++j) {
      result.error(j, j) = error(parts.high(j, j), peak[j]);
    }
    return result;
  }

  [[nodiscard]] WeightHistory<T> history() const {
    const T decays = decayed ? 1024 : 0;
    const T least_now = 0x1p-30 * std::min(count.value(), T{1});
    return count.value() > 0 ? WeightHistory<T>{decays, decays, 1, 1, least_now, count.value(), 1}
                             : WeightHistory<T>{};
  }

  /// Statistics of type S, whose store is centred and whose other sums come first.
  template <class S, int D, class... Others>
  [[nodiscard]] S centred(const Centred<T, D>& old, const Others&... others) const {
    auto products = triangle(old.products, old.peak);
    const Index size = old.peak.size();
    require_size({owner, "sums"}, old.sums.high.size(), size);
    require_size({owner, "centre"}, old.centre.size(), size);
    const T n = old.count.high;
    Eigen::Matrix<T, 2, D> prints(2, size);
    for (Index j = 0; j < size; ++j) {
      const T offset = n > 0 ? T{old.sums.high[j] / n} : T{0};
      const T scatter = old.products.high(j, j) - offset * old.sums.high[j];
      T& doubt = products.error(j, j);
      doubt += std::clamp<T>(-scatter, 0, sqrt(epsilon<T>) * old.peak[j]);  // removal allowed that
      const T mean = old.centre[j] + offset;
      const bool constant = scatter <= doubt && doubt <= epsilon<T> * n * mean * mean;
      const T print = fingerprint(mean);
      prints.col(j) << count.value() * print, count.value() * (print * print + (constant ? 0 : 1));
    }
    const Tally<T> weight{{n, old.count.low}, error(n, n)};
    return S::from_fields(count, others..., weight, old.centre, exact(old.sums), products, prints,
                          history());
  }
};

/// The total of some tallies. The saved one could drift from it.
template <Scalar T, int D>
Tally<T> total_of(const Parts<Vector<T, D>>& counts) {
  require_size({"saved state", "the low parts"}, counts.low.size(), counts.high.size());
  Tally<T> total;
  for (Index k = 0; k < counts.high.size(); ++k) {
    total.add({{counts.high[k], counts.low[k]}}, {{1}});
  }
  return total;
}

template <class S, Scalar T, int D, class Old>
S bits(Old& old) {
  const auto ones = old.template get<Parts<Vector<T, D>>>("successes");
  const auto zeros = old.template get<Parts<Vector<T, D>>>("failures");
  const Index size = checked_size<D>({S::owner, "successes"}, ones.high.size());
  for (const Index found : {ones.low.size(), zeros.high.size(), zeros.low.size()}) {
    require_size({S::owner, "a vector of sums"}, found, size);
  }
  const auto at = [](const auto& parts, Index j) {
    return Tally<T>{{parts.high[j], parts.low[j]}};
  };
  Tally<T> count{at(ones, 0).sum + at(zeros, 0).sum};
  for (Index j = 0; j < size; ++j) {  // each place was rounded on its own
    count.error =
        std::max<T>(count.error, abs((at(ones, j).sum + at(zeros, j).sum - count.sum).high));
  }
  const auto history = Upgrade<T>{S::owner, count}.history();
  if constexpr (S::sums_type::size > 1) {
    return S::from_fields(count, at(ones, 0), at(zeros, 0), history);
  } else {
    using Both = Vector<T, (D > 0 ? 2 * D : D)>;
    Parts<Both> both{Both::Zero(2 * size), Both::Zero(2 * size)};
    for (Index j = 0; j < size; ++j) {
      both.high.segment(2 * j, 2) << ones.high[j], zeros.high[j];
      both.low.segment(2 * j, 2) << ones.low[j], zeros.low[j];
    }
    return S::from_fields(count, Upgrade<T>::exact(both), history);
  }
}

/// Statistics that were a few sums, with a peak for each.
template <class S, Scalar T, class Old>
S few_sums(Old& old, const Upgrade<T>& upgrade) {
  using Sums = typename S::sums_type;
  constexpr std::size_t saved = std::string_view{S::owner} == "NormalKnownMean" ? 2 : Sums::size;
  const auto peak = old.template get<Vector<T, static_cast<int>(saved)>>("peak");
  std::array<Tally<T>, Sums::size> sums;
  sums.fill(upgrade.count);  // no more than that can have been other than 0
  for (std::size_t k = 1; k < saved; ++k) {
    sums[k] = upgrade.sum(old.template get<Parts<T>>(Sums::name_of(k)), peak.data()[k]);
  }
  return std::apply([&](const auto&... each) { return S::from_fields(each..., upgrade.history()); },
                    sums);
}

template <protocol::Summarising S, class Old>
S read(std::type_identity<S> /*type*/, Old& old) {
  using T = typename S::sums_type::scalar_type;
  constexpr int size = S::store_type::fixed_size;
  constexpr std::string_view pair = S::owner;
  const auto sum = [&](const char* key) { return old.template get<Parts<T>>(key); };
  if constexpr (pair.ends_with("Bernoulli")) {
    return bits<S, T, size>(old);
  } else if constexpr (pair == "Categorical") {
    const auto labels = old.template as<Labels<T, size>>();
    const Upgrade<T> upgrade{S::owner, total_of(labels.counts)};
    return S::from_fields(upgrade.count, upgrade.exact(labels.counts), upgrade.history());
  } else {
    const Parts<T> count = sum("count");
    const Upgrade<T> upgrade{S::owner, {{count.high, count.low}}};
    if constexpr (pair == "Multinomial") {
      auto counts = old.template get<Labels<T, size>>("labels").counts;
      return S::from_fields(upgrade.count, total_of(counts), upgrade.sum(sum("log_coefficients")),
                            upgrade.exact(counts), upgrade.history());
    } else if constexpr (pair.ends_with("Normal")) {
      return upgrade.template centred<S>(old.template as<Centred<T, size>>());
    } else if constexpr (pair == "NormalKnownVariance") {
      return upgrade.template centred<S>(old.template get<Centred<T, 1>>("values"),
                                         upgrade.sum(sum("log_variances")));
    } else if constexpr (pair.starts_with("Linear")) {
      constexpr int wide = one_more<size>;
      const auto products = upgrade.triangle(old.template get<Parts<Matrix<T, wide>>>("products"),
                                             old.template get<Vector<T, wide>>("peak"));
      [[maybe_unused]] const Tally<T> normaliser = upgrade.sum(sum("log_normaliser"));
      if constexpr (pair == "LinearGaussian") {
        return S::from_fields(upgrade.count, normaliser, products, upgrade.history());
      } else {
        return S::from_fields(upgrade.count, products, upgrade.history());
      }
    } else {
      return few_sums<S>(old, upgrade);
    }
  }
}

/// A kept factor is made anew.
template <Likelihood L, class Old>
Belief<L> read(std::type_identity<Belief<L>> /*type*/, Old& old) {
  old.allow("cache");
  const auto prior = old.template get<conjugate_prior_t<L>>("prior");
  return Belief<L>::from_fields(prior, old.template get<Statistics<L>>("statistics"));
}

template <Scalar Real, class Old>
Bernoulli<Real> read(std::type_identity<Bernoulli<Real>> /*type*/, Old& old) {
  return Bernoulli<Real>(old.template get<Real>("p"));
}

template <Scalar Real, int D, class Old>
MultivariateBernoulli<Real, D> read(std::type_identity<MultivariateBernoulli<Real, D>> /*type*/,
                                    Old& old) {
  return MultivariateBernoulli<Real, D>(old.template get<Vector<Real, D>>("p"));
}

}  // namespace conjugacy::detail::version_1
