// What the examples need besides the library: reading a table, and drawing a picture.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace example {

/// One of the tables in data/: a header, and then numbers between commas.
inline Eigen::MatrixXd read_table(const std::string& name) {
  std::ifstream file{EXAMPLE_DATA_DIR "/" + name};
  std::string header;
  std::getline(file, header);
  std::string text{std::istreambuf_iterator<char>{file}, {}};
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream{text};
  const std::vector<double> numbers{std::istream_iterator<double>{stream}, {}};
  const Eigen::Index columns = std::ranges::count(header, ',') + 1;
  if (numbers.empty() || !stream.eof() || std::ssize(numbers) % columns != 0) {
    throw std::runtime_error{"cannot read the table " + name};
  }
  return Eigen::MatrixXd::Map(numbers.data(), columns, std::ssize(numbers) / columns).transpose();
}

/// Draws NAME.png if gnuplot is installed. The commands find the tables as $t0, $t1 and so on.
inline void plot(const std::string& name, const std::vector<Eigen::MatrixXd>& tables,
                 const std::string& commands) {
  std::ofstream script{name + ".gp"};
  script << "set terminal pngcairo size 900,520 font 'sans,10' linewidth 1.5\nset output '" << name
         << ".png'\nset border 3\nset tics nomirror\n";
  for (int k = 0; const Eigen::MatrixXd& table : tables) {
    script << "$t" << k++ << " << END\n" << table << "\nEND\n";
  }
  script << commands << std::endl;
  const bool drawn = std::system(("gnuplot " + name + ".gp").c_str()) == 0;  // NOLINT(*-mt-unsafe)
  std::cout << (drawn ? "Drew " + name + ".png\n" : "Install gnuplot to see the picture.\n");
}

}  // namespace example
