// The time to move the bytes: to copy them for a batch of densities, to read them for a posterior.
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "contest/contest.hpp"

namespace bench {
namespace {

/// One cache line. The buffers are aligned to it, and have room for a whole last one.
using Line [[gnu::vector_size(64), gnu::may_alias]] = std::uint64_t;

Index element_bytes(Element element) {
  if (element == Element::uint8) {
    return 1;
  }
  return element == Element::float64 ? 8 : 4;
}

void read_lines(const Line* in, Index lines, Line* out) {
  Line first{};
  Line second{};
  Line third{};
  Line fourth{};
  Index i = 0;
  for (; i + 4 <= lines; i += 4) {
    first |= in[i];
    second |= in[i + 1];
    third |= in[i + 2];
    fourth |= in[i + 3];
  }
  for (; i < lines; ++i) {
    first |= in[i];
  }
  *out = first | second | third | fourth;
}

void add_limits(Contest& contest) {
  const Index bytes =
      contest.form.count * contest.input_width * element_bytes(contest.form.element);
  const Index lines = (bytes + 63) / 64;
  const auto* in = static_cast<const Line*>(contest.input_buffer);
  auto* out = static_cast<Line*>(contest.output_buffer);
  if (contest.operation == "posterior") {
    contest.entries.push_back({"read", [=] { read_lines(in, lines, out); }, {}});
  } else if (contest.is("log_pdf", "normal")) {
    const auto copy = [=] { std::memcpy(out, in, static_cast<std::size_t>(bytes)); };
    // The complement keeps the compiler from turning this into memcpy too.
    const auto loop = [=] {
      for (Index i = 0; i < lines; ++i) {
        out[i] = ~in[i];
      }
    };
    contest.entries.push_back({"memcpy", copy, {}});
    contest.entries.push_back({"copy", loop, {}});
  }
}

}  // namespace
}  // namespace bench

void bench::enter(Contest& contest) { add_limits(contest); }
