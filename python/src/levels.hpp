#pragma once

#include <span>
#include <unordered_map>

#include "binding.hpp"
#include "levelscope/io/array.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope::python {

/// The symbol for each integer of an array, by the integer in decimal. If empty, integers are their own
/// symbols.
using Legend = std::unordered_map<Symbol, Symbol>;

/// Takes a dictionary from integers to symbols.
Legend to_legend(const nb::dict& symbols);

/// Copies of the levels, grouped by their sets in the order in which these first occur.
Corpus gather(std::span<const LevelRef> levels);

/// Takes a list of paths and sets in memory, and empties the sets.
std::vector<LevelSource> take_sources(const nb::list& items);

/// An array that lends its memory through the buffer protocol. Only making and destroying it needs the GIL.
class LentArray {
 public:
  explicit LentArray(nb::handle array);
  LentArray(const LentArray&) = delete;
  LentArray& operator=(const LentArray&) = delete;
  ~LentArray() { PyBuffer_Release(&buffer_); }

  /// One level, or those of a stack. `name` stands in errors.
  [[nodiscard]] std::vector<Level> levels(const Legend& legend, const std::string& name) const;

 private:
  Py_buffer buffer_{};
};

}  // namespace levelscope::python
