#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/core/table.hpp"
#include "levelscope/game/game.hpp"

// What the files of the extension share. They convert and call; signatures and docstrings are the package's.
namespace levelscope {
struct EvaluationOptions;
struct PlayOptions;
struct ReadOptions;
struct SimilarityOptions;
}  // namespace levelscope

namespace levelscope::python {

namespace nb = nanobind;

/// A file defines one of these at namespace scope, which adds the submodule `levelscope._core.<name>`.
/// Its stubs are `levelscope/_core/<name>.pyi`.
struct Submodule {
  Submodule(const char* name, void (*bind)(nb::module_&));
};

template <typename Work>
auto call_without_gil(const Work& work) {
  const nb::gil_scoped_release release;
  return work();
}

/// One call into the library: its keyword options, and the Context that `seed`, `threads`, `quiet` and
/// `progress` make.
class Call {
 public:
  explicit Call(const nb::dict& options);

  /// Sets `target` from an option. One that is absent or None leaves the library's default.
  template <typename Value>
  void read(const char* name, Value& target) {
    const nb::object value = take(name);
    if (!value.is_none() && !nb::try_cast(value, target)) {
      fail_type(name, value, nb::detail::make_caster<Value>::Name.text);
    }
  }
  /// The same for an option that is one of some words, in any letter case.
  template <typename Value>
  void read(const char* name, Value& target, std::initializer_list<std::pair<const char*, Value>> choices) {
    std::vector<std::string> words;
    for (const auto& choice : choices) words.emplace_back(choice.first);
    if (const auto index = read_choice(name, words)) target = choices.begin()[*index].second;
  }
  /// Every entry of a parameter table.
  void read(const Parameters& parameters);
  void read(PlayOptions& play);
  /// `metric` and `embeddings`, for the levels that will be scored.
  void read(SimilarityOptions& options, const Corpus& corpus, const Corpus& against);
  /// The options of `compare`, those two included.
  void read(EvaluationOptions& options, const Corpus& corpus, const Corpus& reference);
  /// `game` and the other options that say how levels are read.
  void read(ReadOptions& options);

  /// The table in a data frame, or in the file at a path.
  Table table(nb::handle source);
  /// Removes an option and returns it as it is; None if it is absent.
  nb::object take(const char* name);

  /// Returns work(context), run without the GIL. Raises TypeError first if an option was never read.
  template <typename Work>
  auto run(const Work& work) {
    require_all_read();
    const nb::gil_scoped_release release;
    return work(std::as_const(context_));
  }

 private:
  std::optional<std::size_t> read_choice(const char* name, const std::vector<std::string>& words);
  [[noreturn]] static void fail_type(const char* name, nb::handle value, std::string_view expected);
  void require_all_read() const;

  nb::dict unread_;
  nb::object reporter_;
  Context context_;
};

/// Takes the options `simulator`, `solver`, `solver_command` and `verdicts`.
void read_external_model(Call& call, PlayOptions& options);

/// File names need not be UTF-8; bytes that are not become U+FFFD.
nb::str to_str(std::string_view text);

/// A pandas data frame. Missing numbers are NaN.
nb::object to_frame(const Table& table);
/// Takes a data frame, or what pandas makes one from.
Table from_frame(nb::handle frame);

/// A NumPy array that takes over the values, which are in row-major order. It is flat unless given a shape.
template <typename Number>
nb::object to_array(std::vector<Number> values, std::vector<std::size_t> shape = {}) {
  if (shape.empty()) shape = {values.size()};
  auto* const kept = new std::vector<Number>(std::move(values));
  const nb::capsule owner(kept,
                          [](void* vector) noexcept { delete static_cast<std::vector<Number>*>(vector); });
  return nb::ndarray<nb::numpy>(kept->data(), shape.size(), shape.data(), owner, nullptr, nb::dtype<Number>())
      .cast();
}

/// The numbers of an array of any shape and type, in row-major order.
Numbers from_array(nb::handle array);

}  // namespace levelscope::python
