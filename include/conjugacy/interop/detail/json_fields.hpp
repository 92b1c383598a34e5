// Turns the `fields()` of a value into JSON, and back.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/error.hpp"
#include "conjugacy/core/fields.hpp"
#include "conjugacy/interop/detail/version_1.hpp"

namespace conjugacy::detail {

inline constexpr int format_version = 2;

/// A `nlohmann::json`, or another `basic_json`.
template <class Json>
concept JsonValue = requires(const Json& json) { json.is_object(); };

/// The precision of a saved value; empty if it has none.
template <class T>
std::string scalar_name() {
  if constexpr (requires { typename T::scalar_type; }) {
    using Real = typename T::scalar_type;
    if constexpr (std::floating_point<Real>) {
      return std::same_as<Real, float>    ? "float"
             : std::same_as<Real, double> ? "double"
                                          : "long double";
    } else {
      return std::to_string(std::numeric_limits<Real>::digits) + " bits";
    }
  } else {
    return "";
  }
}

/// JSON's numbers are finite `double`s. Any other is written as text.
template <JsonValue Json, Scalar T>
Json encode_real(T x) {
  if (!is_finite(x)) {
    return x > 0 ? "inf" : "-inf";
  }
  if (static_cast<T>(static_cast<double>(x)) == x) {
    return static_cast<double>(x);
  }
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(std::numeric_limits<T>::max_digits10);
  text << x;
  return text.str();
}

template <JsonValue Json, class T>
Json encode(const T& x) {
  const auto list = [](Index size, const auto& entry) {
    Json json = Json::array();
    for (Index i = 0; i < size; ++i) {
      json.push_back(encode<Json>(entry(i)));
    }
    return json;
  };
  if constexpr (HasFields<T>) {
    Json json = Json::object();
    if constexpr (Described<T>) {
      json["type"] = type_name<T>();
      json["version"] = format_version;
      if (const std::string scalar = scalar_name<T>(); !scalar.empty()) {
        json["scalar"] = scalar;
      }
    }
    for_each_field(x, [&]<class F>(const F& each) { json[F::name] = encode<Json>(each.value); });
    return json;
  } else if constexpr (Scalar<T>) {
    return encode_real<Json>(x);
  } else if constexpr (std::integral<T> || std::same_as<T, std::string>) {
    return x;
  } else if constexpr (!EigenDense<T>) {
    return list(std::ssize(x), [&](Index i) -> auto& { return x.begin()[i]; });
  } else if constexpr (T::ColsAtCompileTime == 1) {
    return list(x.size(), [&](Index i) { return x(i); });
  } else {
    return list(x.rows(), [&](Index i) { return x.row(i).transpose(); });
  }
}

/// What a message says was found. It never walks the value, which may be nested without limit.
template <JsonValue Json>
std::string found_in(const Json& json) {
  constexpr std::size_t longest = 60;
  if (json.is_structured()) {
    return json.is_array() ? "an array of " + std::to_string(json.size()) : "an object";
  }
  return json.dump(-1, ' ', true, Json::error_handler_t::replace).substr(0, longest);
}

template <JsonValue Json>
void expect(bool met, const Json& json, const std::string& path, const std::string& wanted) {
  if (!met) {
    fail(ErrorKind::invalid_argument, path, " is ", found_in(json), ", but must be ", wanted);
  }
}

template <Number T, JsonValue Json>
bool decode_number(const Json& json, T& x) {
  if constexpr (std::integral<T>) {
    const bool whole = json.is_number_integer();
    x = whole ? json.template get<T>() : T{};
    return whole && std::to_string(x) == json.dump();
  } else {
    if (json.is_number()) {
      x = static_cast<T>(json.template get<double>());
      return true;
    }
    if (json == "inf" || json == "-inf") {
      x = json == "inf" ? infinity<T> : -infinity<T>;
      return true;
    }
    std::istringstream text(json.is_string() ? json.template get<std::string>() : "");
    text.imbue(std::locale::classic());
    return text >> x && text.eof();
  }
}

template <class T, JsonValue Json>
T decode(const Json& json, const std::string& path);

/// Reads the keys of an object, and refuses any that nothing reads.
template <JsonValue Json>
class JsonObject {
 public:
  JsonObject(const Json& json, const std::string& path) : json_(json), path_(path) {
    expect(json.is_object(), json, path, "an object");
  }

  template <class T>
  T get(const char* key) {
    return decode<T>(at(key), path_ + "." + key);
  }

  /// A T from the keys that are its fields.
  template <HasFields T>
  T as() {
    [&]<class... Fs>(std::type_identity<std::tuple<Fs...>>) {
      (allow(Fs::name), ...);
    }(std::type_identity<FieldsOf<T>>{});
    require_known_keys();
    return read_fields<T>([&]<class F>() { return get<typename F::type>(F::name); });
  }

  void allow(const char* key) { keys_.emplace_back(key); }

  void require_known_keys() const {
    for (const auto& item : json_.items()) {
      if (std::ranges::find(keys_, item.key()) == keys_.end()) {
        fail(ErrorKind::invalid_argument, path_, " has the unknown key ",
             found_in(Json(item.key())));
      }
    }
  }

  /// Checks the type, the version and the precision, and returns the version.
  template <Described T>
  int read_header() {
    const auto expect_text = [&](const char* key, const std::string& text) {
      expect(at(key) == text, at(key), path_ + "." + key, '"' + text + '"');
    };
    const Json& version = at("version");
    const bool newer = version.is_number_integer() && version > format_version;
    expect(version == 1 || version == format_version, version, path_ + ".version",
           std::string{"1 or 2"} + (newer ? "; a newer release of conjugacy saved it" : ""));
    expect_text("type", type_name<T>());
    if (!scalar_name<T>().empty()) {
      expect_text("scalar", scalar_name<T>());
    }
    return version.template get<int>();
  }

 private:
  const Json& at(const char* key) {
    if (!json_.contains(key)) {
      fail(ErrorKind::invalid_argument, path_, " has no \"", key, "\"");
    }
    allow(key);
    return json_[key];
  }

  const Json& json_;
  const std::string& path_;
  std::vector<std::string_view> keys_;
};

template <HasFields T, JsonValue Json>
T decode_object(const Json& json, const std::string& path) {
  JsonObject<Json> object(json, path);
  if constexpr (Described<T>) {
    [[maybe_unused]] const int version = object.template read_header<T>();
    if constexpr (requires { version_1::read(std::type_identity<T>{}, object); }) {
      if (version == 1) {
        T result = version_1::read(std::type_identity<T>{}, object);
        object.require_known_keys();
        return result;
      }
    }
  }
  return object.template as<T>();
}

/// Every size is that of an array in the file, so no allocation outgrows the file.
template <EigenDense T, JsonValue Json>
T decode_matrix(const Json& json, const std::string& path) {
  constexpr bool is_vector = T::ColsAtCompileTime == 1;
  const auto place = [&](auto... index) {
    return (path + ... + ("[" + std::to_string(index) + "]"));
  };
  const auto length_of = [&](const Json& list, Index wanted, auto... index) {
    if (!list.is_array() || (wanted != Eigen::Dynamic && std::ssize(list) != wanted)) {
      expect(false, list, place(index...),
             wanted < 0 ? "an array" : "an array of " + std::to_string(wanted));
    }
    return std::ssize(list);
  };
  const Index rows = length_of(json, T::RowsAtCompileTime);
  Index columns = T::ColsAtCompileTime;
  for (Index i = 0; !is_vector && i < rows; ++i) {
    columns = length_of(json.begin()[i], columns, i);
  }
  T result;
  result.resize(rows, std::max<Index>(columns, 0));
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < columns; ++j) {
      const Json& entry = is_vector ? json.begin()[i] : json.begin()[i].begin()[j];
      if (!decode_number(entry, result(i, j))) {
        expect(false, entry, is_vector ? place(i) : place(i, j), "a number");
      }
    }
  }
  return result;
}

template <class T, JsonValue Json>
T decode(const Json& json, const std::string& path) {
  if constexpr (HasFields<T>) {
    return decode_object<T>(json, path);
  } else if constexpr (EigenDense<T>) {
    return decode_matrix<T>(json, path);
  } else if constexpr (Number<T>) {
    T x{};
    expect(decode_number(json, x), json, path, Scalar<T> ? "a number" : "a whole number in range");
    return x;
  } else if constexpr (std::same_as<T, std::string>) {
    expect(json.is_string(), json, path, "a string");
    return json.template get<T>();
  } else {
    expect(json.is_array(), json, path, "an array");
    T items;
    for (const Json& item : json) {
      items.push_back(
          decode<typename T::value_type>(item, path + "[" + std::to_string(items.size()) + "]"));
    }
    return items;
  }
}

}  // namespace conjugacy::detail
