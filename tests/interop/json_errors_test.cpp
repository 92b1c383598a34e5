#include <conjugacy/interop/json.hpp>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "support/checks.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Model = cj::Belief<cj::MultivariateNormal<>>;

Model make_model() {
  Model model{cj::NormInvWishart{7, Eigen::MatrixXd{{4, 3}, {3, 5}}, 1, Eigen::VectorXd::Zero(2)}};
  model.observe_all({{1, 2}, {0.5, -1}, {3, 0.25}});
  return model;
}

// Loads a model with one place changed, and checks that the target stays as it was.
Action edited(const std::string& place, const json& value) {
  return [=] {
    json saved = make_model();
    saved[json::json_pointer{place}] = value;
    Model target{make_model().prior()};
    try {
      saved.get_to(target);
    } catch (...) {
      CHECK((target == Model{make_model().prior()}));
      throw;
    }
  };
}

struct Folder {
  Folder() { fs::create_directory(path); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { fs::remove_all(path); }
  fs::path path =
      fs::temp_directory_path() / ("conjugacy-" + std::to_string(std::random_device{}()));
};

}  // namespace

TEST_CASE("A mistyped or newer document is refused") {
  check_invalid_argument(edited("/version", 3), {"version is 3", "newer"});
  check_invalid_argument(edited("/type", "Belief<Normal>"),
                         {"Belief<Normal>", "Belief<MultivariateNormal>"});
  check_invalid_argument(edited("/scalar", "float"), {"float", "double"});
  check_invalid_argument(edited("/prior/alpha", "seven"), {"prior.alpha", "seven", "a number"});
  check_invalid_argument(edited("/prior/alpah", 7), {"unknown key", "alpah"});
  check_invalid_argument(edited("/prior/delta/1", nullptr), {"prior.delta[1]", "null"});
  check_invalid_argument(edited("/prior/psi/matrix/1", {3}), {"matrix[1]", "an array of 2"});
  check_invalid_argument(edited("/statistics", json::object()), {"statistics has no"});
  check_invalid_argument(edited("", {1, 2}), {"an object"});
}

TEST_CASE("An edit that no program could have saved is refused") {
  check_domain_error(edited("/prior/gamma", -1), {"gamma is -1"});
  check_domain_error(edited("/prior/psi/matrix/0/0", 4.5), {"does not match"});
  check_domain_error(edited("/statistics/count/high", -3), {"count"});
  check_domain_error(edited("/statistics/count/high", 30), {"count is 30"});
  check_domain_error(edited("/statistics/products/high/1/1", -1), {"no observations"});
  json rng = cj::Rng{1};
  rng["state"] = "64 0 0 0";
  check_domain_error([&] { (void)rng.get<cj::Rng>(); }, {"Rng"});
}

TEST_CASE("A cache that disagrees is made anew") {
  for (const char* place : {"/cache/precisions/0", "/cache/rows/1/0", "/cache/rows/0/1"}) {
    json saved = make_model();
    saved[json::json_pointer{place}] = 1;
    CHECK(saved.get<Model>().log_predictive({2, 2}) == make_model().log_predictive({2, 2}));
  }
}

TEST_CASE("A long vector does not make room for its square") {
  const std::vector<int> million(1'000'000, 0);
  json saved = make_model().statistics();
  saved["centre"] = saved["sums"]["high"] = saved["sums"]["low"] = saved["sums"]["error"] = million;
  saved["fingerprints"] = {million, million};
  check_invalid_argument([&] { (void)saved.get<cj::Statistics<cj::MultivariateNormal<>>>(); },
                         {"1000000"});
}

TEST_CASE("Files are replaced whole, and a bad one is named") {
  const Folder folder;
  const fs::path path = folder.path / "model.json";
  const std::string text = json(make_model()).dump(2);
  const auto load_text = [&](const std::string& contents) {
    std::ofstream{path} << contents;
    return cj::load<Model>(path);
  };
  for (std::size_t size = 0; size < text.size(); size += 37) {
    check_invalid_argument([&] { load_text(text.substr(0, size)); }, {"model.json"});
  }
  check_invalid_argument([&] { load_text(std::string(100'000, '[') + std::string(100'000, ']')); },
                         {"an object"});
  CHECK((load_text("\xEF\xBB\xBF" + text + "\r\n") == make_model()));

  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, folder.path / "link");
  const std::vector models{make_model(), make_model()};
  cj::save(folder.path / "link", models);
  CHECK((cj::load<std::vector<Model>>(path) == models));
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));

  check_throws<fs::filesystem_error>([&] { cj::save(folder.path / "no" / "file", models); },
                                     {"cannot write"});
  check_throws<fs::filesystem_error>([&] { (void)cj::load<Model>(folder.path / "none"); },
                                     {"none"});
  CHECK(std::distance(fs::directory_iterator{folder.path}, {}) == 2);
}

}  // namespace support
