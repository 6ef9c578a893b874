#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/formats/reader.hpp"

namespace levelscope::io {

/// The symbols of many levels: how often each occurs, and where first. Spaces at a row's end do not count.
class SymbolHistogram {
 public:
  struct SymbolCount {
    Symbol symbol;
    std::size_t count = 0;
    std::string first_location;  ///< "a.txt:3:17".
  };

  SymbolHistogram() { by_character_.fill(-1); }

  /// The level must have its counts. `file` gives the name for locations. None is sought for symbols that
  /// `earlier` has.
  void add(const RawLevel& raw, const std::function<std::string()>& file, const SymbolHistogram& earlier);
  /// Adds levels that come after all those so far.
  void add(const SymbolHistogram& later);
  /// Notes a file in a format that is made for this built-in game.
  void add_format_of(std::string_view game) { format_games_.insert(game); }
  /// Notes a map whose symbols are an editor's ids.
  void add_editor_ids() { has_editor_ids_ = true; }

  [[nodiscard]] const std::vector<SymbolCount>& get_counts() const { return counts_; }  ///< In the order met.
  [[nodiscard]] std::size_t count_cells() const;
  [[nodiscard]] std::size_t get_level_count() const { return level_count_; }
  /// Whether most levels have far more rows than a side-scrolling game shows.
  [[nodiscard]] bool has_tall_levels() const { return 2 * tall_level_count_ > level_count_; }
  [[nodiscard]] bool has_editor_ids() const { return has_editor_ids_; }
  [[nodiscard]] bool has(const Symbol& symbol) const;
  [[nodiscard]] const std::set<std::string_view>& format_games() const { return format_games_; }

 private:
  SymbolCount& get_symbol_count(const Symbol& symbol);

  std::vector<SymbolCount> counts_;
  std::array<int, 256> by_character_;
  std::unordered_map<Symbol, int> by_longer_symbol_;
  std::set<std::string_view> format_games_;
  std::size_t level_count_ = 0;
  std::size_t tall_level_count_ = 0;
  bool has_editor_ids_ = false;
};

/// A symbol as messages show it: 'X', or U+0009 if it cannot be seen.
std::string quote_symbol(const Symbol& symbol);

}  // namespace levelscope::io
