#include "runner/arena.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include "contest/contest.hpp"
#include "runner/catalogue.hpp"
#include "runner/families.hpp"

namespace bench {
namespace {

constexpr std::size_t page = 4096;

/// Room for `numbers` doubles, starting `offset` bytes into a page.
void* place(std::vector<std::byte>& storage, Index numbers, std::size_t offset) {
  const std::size_t bytes = (static_cast<std::size_t>(numbers) * sizeof(double)) + offset;
  storage.resize(std::max(storage.size(), bytes + page));
  void* start = storage.data();
  std::size_t space = storage.size();
  return static_cast<std::byte*>(std::align(page, bytes, start, space)) + offset;
}

/// Repeats `distinct` down the buffer: drawing 1e7 fresh rows would outlast the timing.
template <Number T>
void fill(void* buffer, const std::vector<Values>& distinct, Index count, bool by_column) {
  const Index width = std::ssize(distinct.front());
  auto source = distinct.begin();
  for (Index row = 0; row < count; ++row) {
    T* out = static_cast<T*>(buffer) + (by_column ? row : row * width);
    for (const double value : *source) {
      *out = static_cast<T>(value);
      out += by_column ? count : 1;
    }
    source = source + 1 == distinct.end() ? distinct.begin() : source + 1;
  }
}

void generate_input(Contest& contest, Generator generator, std::vector<std::byte>& storage,
                    bool by_column) {
  constexpr Index most_distinct_rows = 50'000;
  const Index count = contest.form.count;
  std::seed_seq seed{count};
  std::mt19937_64 engine{seed};
  std::vector<Values> distinct(static_cast<std::size_t>(std::min(count, most_distinct_rows)));
  std::ranges::generate(distinct, [&] { return generator(contest.parameters, engine); });

  contest.input_width = std::ssize(distinct.front());
  void* buffer = place(storage, count * contest.input_width, 0);
  contest.input_buffer = buffer;
  switch (contest.form.element) {
    case Element::float64:
      fill<double>(buffer, distinct, count, by_column);
      break;
    case Element::float32:
      fill<float>(buffer, distinct, count, by_column);
      break;
    case Element::int32:
      fill<int>(buffer, distinct, count, by_column);
      break;
    case Element::uint8:
      fill<std::uint8_t>(buffer, distinct, count, by_column);
      break;
  }
}

}  // namespace

Contest Arena::prepare(const Row& row) {
  const Family& family = find_family(row.family);
  Contest contest;
  contest.operation = row.operation;
  contest.family = row.family;
  contest.form = row.form;
  contest.parameters = make_parameters(family.kind, row.form);
  if (row.operation == "sample" || row.operation == "parallel_sample") {
    contest.output_width = value_width(family.kind, row.form.dimension);
  } else if (row.operation.starts_with("new_") || row.operation == "thompson_sample" ||
             row.operation == "probability_greater") {
    generate_input(contest, draw_new_parameters, input_, false);
  } else {
    const bool by_column =
        family.kind == Kind::vector && row.form.layout == Layout::columns && !contest.is_online();
    generate_input(contest, family.generator, input_, by_column);
  }
  // Half a page from the input, so that loads do not falsely wait on stores (4K aliasing).
  const Index numbers = row.form.count * contest.output_width;
  contest.output_buffer = place(output_, numbers, page / 2);
  output_bytes_ = (static_cast<std::size_t>(numbers) * sizeof(double)) + page + (page / 2);
  return contest;
}

void Arena::spoil_output() { std::fill_n(output_.begin(), output_bytes_, std::byte{0xFF}); }

}  // namespace bench
