// With no arguments, lists the rows. With ROUNDS GROUP=MODULE..., reads names of rows from standard
// input, checks and times every contestant, and prints one tab-separated line for each.
#include <benchmark/benchmark.h>
#include <dlfcn.h>

#include <algorithm>
#include <exception>
#include <iostream>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "contest/contest.hpp"
#include "runner/agreement.hpp"
#include "runner/arena.hpp"
#include "runner/catalogue.hpp"
#include "runner/race.hpp"

namespace bench {
namespace {

struct Module {
  std::string group;
  decltype(&enter) add_entries;
};

using Modules = std::vector<Module>;
using Field = std::vector<Contestant>;

Module load(const std::string& argument) {
  const auto equals = argument.find('=');
  void* library = dlopen(argument.substr(equals + 1).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* symbol = library == nullptr ? nullptr : dlsym(library, "enter");
  if (symbol == nullptr) {
    throw std::runtime_error(dlerror());  // NOLINT(concurrency-mt-unsafe): there is one thread.
  }
  return {argument.substr(0, equals), reinterpret_cast<decltype(&enter)>(symbol)};
}

Field gather_field(Contest& contest, const Modules& modules) {
  Field field;
  for (const Module& module : modules) {
    module.add_entries(contest);
    for (Entry& entry : std::exchange(contest.entries, {})) {
      field.push_back({module.group, std::move(entry), ""});
    }
  }
  std::ranges::stable_partition(field, &Contestant::is_peer);
  return field;
}

/// One call of a slow peer on a large row takes seconds, so a short heat picks those worth timing.
std::set<std::string> outrun_in_heat(Row row, const Modules& modules, Arena& arena) {
  constexpr Index heat_count = 8192;
  std::set<std::string> methods;
  if (row.form.count > heat_count) {
    row.form.count = heat_count;
    Contest contest = arena.prepare(row);
    Field field = gather_field(contest, modules);
    std::erase_if(field, [](const Contestant& contestant) { return !contestant.is_peer(); });
    race(field, 2);
    for (const Contestant& contestant : field) {
      if (is_outrun(contestant, field)) {
        methods.insert(contestant.entry.method);
      }
    }
  }
  return methods;
}

/// Compares everyone with the first peer. Moving bytes has no result to compare.
void check(const Contest& contest, Field& field, Arena& arena) {
  std::optional<Evidence> reference;
  for (Contestant& contestant : field) {
    if (!contestant.entry.result) {
      continue;
    }
    try {
      arena.spoil_output();
      const Evidence evidence = gather_evidence(contest, contestant.entry);
      if (!reference) {
        reference = evidence;
      }
      contestant.fault = disagreement(contest, evidence, *reference);
    } catch (const std::exception& error) {
      contestant.fault = error.what();
    }
  }
}

void measure(const Row& row, const Modules& modules, int rounds, Arena& arena) {
  const std::set<std::string> outrun = outrun_in_heat(row, modules, arena);
  Contest contest = arena.prepare(row);
  Field field = gather_field(contest, modules);
  std::erase_if(field, [&](const Contestant& one) { return outrun.contains(one.entry.method); });
  check(contest, field, arena);
  // One call on the largest rows is many rounds long, and averages out its own noise.
  const bool is_long =
      row.form.count * std::max(contest.input_width, contest.output_width) > 5'000'000;
  race(field, is_long ? (rounds + 1) / 2 : rounds);
  for (const Contestant& contestant : field) {
    const double nanoseconds = 1e9 * contestant.seconds / static_cast<double>(row.form.count);
    std::cout << row.name() << '\t' << row.target.title << '\t' << row.target.ratio << '\t'
              << (row.target.against_bytes ? "bytes" : "peer") << '\t' << contestant.group << '\t'
              << contestant.entry.method << '\t' << nanoseconds << '\t' << contestant.fault << '\n';
  }
  std::cout.flush();
}

void run(const std::vector<std::string>& arguments) {
  const std::vector<Row> rows = catalogue();
  if (arguments.empty()) {
    std::ranges::for_each(rows, [](const Row& row) { std::cout << row.name() << '\n'; });
    return;
  }
  Modules modules;
  std::for_each(arguments.begin() + 1, arguments.end(),
                [&](const std::string& argument) { modules.push_back(load(argument)); });
  Arena arena;
  for (std::string name; std::getline(std::cin, name);) {
    const auto row = std::ranges::find(rows, name, &Row::name);
    if (row == rows.end()) {
      throw std::invalid_argument("no row is named " + name);
    }
    measure(*row, modules, std::stoi(arguments.front()), arena);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    benchmark::Initialize(&argc, argv);
    bench::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
