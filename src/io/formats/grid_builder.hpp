#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/formats/reader.hpp"

namespace levelscope::io {

/// Throws Error unless a level of this size is within the limits.
void check_level_size(std::uint64_t width, std::uint64_t height);

bool is_ascii(std::string_view text);

/// Numbers a level's symbols in the order in which they are met.
class Palette {
 public:
  std::uint16_t of_symbol(std::string_view symbol);
  std::uint16_t of_id(std::int64_t id) {
    if (static_cast<std::uint64_t>(id) < by_small_id_.size() && by_small_id_[id] != 0) [[likely]] {
      return by_small_id_[id] - 1;
    }
    return of_new_or_large_id(id);
  }

  /// The level of these cells. The palette is spent.
  Level finish(std::size_t width, std::vector<std::uint16_t> cells);

 private:
  static constexpr std::size_t kMaxShortCuts = 255;

  std::uint16_t of_new_or_large_id(std::int64_t id);
  std::uint16_t add(std::string_view symbol);

  std::vector<Symbol> symbols_;
  // The arrays are short cuts for the first symbols, to their indices plus one; the maps have the rest.
  std::array<std::uint8_t, 128> by_character_{};
  std::array<std::uint8_t, 256> by_small_id_{};
  std::unordered_map<std::int64_t, std::uint16_t> by_id_;
  std::unordered_map<Symbol, std::uint16_t> by_symbol_;
};

/// Collects a grid whose size is not known beforehand, and holds it to a rectangle within the limits.
class GridBuilder {
 public:
  void add_id(std::int64_t id) { cells_.push_back(palette_.of_id(id)); }
  void add_symbol(std::string_view symbol) { cells_.push_back(palette_.of_symbol(symbol)); }
  /// A number such as "1.0e+00" is the id 1. Throws NotALevel for a fraction.
  void add_field(std::string_view field);
  /// Throws Error if the row's length differs from the first's.
  void end_row();
  void reserve(std::size_t cells) { cells_.reserve(cells); }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  RawLevel finish();

 private:
  Palette palette_;
  std::vector<std::uint16_t> cells_;
  std::size_t width_ = 0;
  std::size_t rows_ = 0;
};

/// A level from rows of UTF-8 text, each of `width` characters. Throws LineError for other bytes.
RawLevel make_level_from_text(std::span<const std::string_view> rows, std::size_t width,
                              std::size_t first_line);

/// Whether strings are the names of cells ("X", "12", "wall", "#ff0000ff") and not the rows of a level.
bool are_tile_names(std::span<const std::string_view> texts);

/// Whether all lines have the same number of characters.
bool is_rectangle(std::span<const std::string_view> lines);

/// Lines that are kept while their stream moves on.
class LineBlock {
 public:
  /// Throws Error once the lines are too many or too long for one level.
  void add(std::string_view line, std::size_t line_number);
  void clear();
  [[nodiscard]] bool empty() const { return ends_.empty(); }
  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] std::string_view back() const;
  [[nodiscard]] std::size_t first_line() const { return first_line_; }
  /// They last until the next call.
  std::span<const std::string_view> lines();

 private:
  std::string text_;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> lines_;
  std::size_t first_line_ = 0;
};

}  // namespace levelscope::io
