// Saved state, on nlohmann/json. docs/saved-state.md defines the format.
#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <stdexcept>
#include <string>
#include <system_error>

#include "conjugacy/conjugacy.hpp"
#include "conjugacy/interop/detail/json_fields.hpp"

/// Lets nlohmann/json convert every distribution, `Statistics`, `Belief` and `Rng`.
template <conjugacy::detail::Described T>
struct nlohmann::adl_serializer<T> {
  template <conjugacy::detail::JsonValue Json>
  static void to_json(Json& json, const T& x) {
    json = conjugacy::detail::encode<Json>(x);
  }

  template <conjugacy::detail::JsonValue Json>
  static T from_json(const Json& json) {
    return conjugacy::detail::decode<T>(json, conjugacy::detail::type_name<T>());
  }

  template <conjugacy::detail::JsonValue Json>
  static void from_json(const Json& json, T& x) {
    x = from_json(json);
  }
};

namespace conjugacy {

/// Writes anything that converts to JSON. The old file is replaced in one step, so a failure, or a
/// program killed halfway, leaves it whole.
template <std::convertible_to<nlohmann::ordered_json> T>
void save(const std::filesystem::path& path, const T& x) {
  namespace fs = std::filesystem;
  const std::string text = nlohmann::ordered_json(x).dump() + '\n';
  const fs::path target = fs::weakly_canonical(path);  // a link stays a link
  const fs::path draft = fs::path(target) += "." + std::to_string(std::random_device{}()) + ".tmp";
  try {
    std::ofstream file(draft, std::ios::binary);
    if (file && fs::exists(target)) {
      fs::permissions(draft, fs::status(target).permissions());
    }
    file << text;
    file.close();
    if (!file) {
      throw fs::filesystem_error("save: cannot write", path, {errno, std::generic_category()});
    }
    fs::rename(draft, target);
  } catch (const fs::filesystem_error&) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

/// Reads what `save` wrote, and checks it as a constructor would. Every error names the file.
template <std::move_constructible T>
[[nodiscard]] T load(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) {
    throw std::filesystem::filesystem_error("load: cannot read", path,
                                            {file ? EISDIR : errno, std::generic_category()});
  }
  const auto in_file = [&](const std::exception& error) {
    return path.string() + ": " + error.what();
  };
  try {
    return nlohmann::json::parse(file).get<T>();
  } catch (const nlohmann::json::exception& error) {
    throw std::invalid_argument(in_file(error));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(in_file(error));
  } catch (const std::domain_error& error) {
    throw std::domain_error(in_file(error));
  }
}

}  // namespace conjugacy
