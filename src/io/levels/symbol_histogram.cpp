#include "io/levels/symbol_histogram.hpp"

#include <algorithm>

#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// The index of the first cell of each palette entry.
std::vector<std::size_t> find_first_cells(const Level& level) {
  std::vector<std::size_t> first(level.symbols.size());
  for (std::size_t cell = level.cells.size(); cell-- > 0;) first[level.cells[cell]] = cell;
  return first;
}

std::string format_location(const RawLevel& raw, std::size_t cell, const std::string& file) {
  const std::size_t row = cell / raw.level.width;
  const std::size_t column = cell % raw.level.width;
  if (raw.first_line > 0) return format_text("{}:{}:{}", file, raw.first_line + row, column + 1);
  const std::size_t mark = raw.level.name.rfind('#');
  const std::string number = mark == std::string::npos ? "" : raw.level.name.substr(mark);
  return format_text("{}{}, row {}, column {}", file, file.ends_with(number) ? "" : number, row + 1,
                     column + 1);
}

}  // namespace

bool SymbolHistogram::has(const Symbol& symbol) const {
  if (symbol.size() != 1) return by_longer_symbol_.contains(symbol);
  return by_character_[static_cast<unsigned char>(symbol[0])] >= 0;
}

SymbolHistogram::SymbolCount& SymbolHistogram::get_symbol_count(const Symbol& symbol) {
  int& index = symbol.size() == 1 ? by_character_[static_cast<unsigned char>(symbol[0])]
                                  : by_longer_symbol_.try_emplace(symbol, -1).first->second;
  if (index < 0) {
    index = static_cast<int>(counts_.size());
    if (counts_.empty()) counts_.reserve(12);
    counts_.push_back({.symbol = symbol});
  }
  return counts_[index];
}

void SymbolHistogram::add(const RawLevel& raw, const std::function<std::string()>& file,
                          const SymbolHistogram& earlier) {
  const std::vector<Symbol>& symbols = raw.level.symbols;
  constexpr int kMaxScreenRows = 20;
  ++level_count_;
  tall_level_count_ +=
      raw.level.height > std::clamp(raw.level.width, kMaxScreenRows, 2 * kMaxScreenRows) ? 1 : 0;
  std::vector<std::size_t> first;
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    const std::size_t count =
        raw.counts[index] - (symbols[index] == std::string_view(" ") ? raw.filler_cells.size() : 0);
    if (count == 0) continue;
    SymbolCount& symbol_count = get_symbol_count(symbols[index]);
    if (symbol_count.count == 0 && !earlier.has(symbols[index])) {
      if (first.empty()) first = find_first_cells(raw.level);
      symbol_count.first_location = format_location(raw, first[index], file());
    }
    symbol_count.count += count;
  }
}

void SymbolHistogram::add(const SymbolHistogram& later) {
  for (const SymbolCount& other : later.counts_) {
    SymbolCount& symbol_count = get_symbol_count(other.symbol);
    if (symbol_count.count == 0) symbol_count.first_location = other.first_location;
    symbol_count.count += other.count;
  }
  format_games_.insert(later.format_games_.begin(), later.format_games_.end());
  level_count_ += later.level_count_;
  tall_level_count_ += later.tall_level_count_;
  has_editor_ids_ |= later.has_editor_ids_;
}

std::size_t SymbolHistogram::count_cells() const {
  std::size_t cells = 0;
  for (const SymbolCount& symbol_count : counts_) cells += symbol_count.count;
  return cells;
}

std::string quote_symbol(const Symbol& symbol) {
  const auto is_control = [](char byte) { return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F; };
  const auto control = std::ranges::find_if(symbol, is_control);
  return control == symbol.end() ? format_text("'{}'", symbol) : format_text("U+{:04X}", int{*control});
}

}  // namespace levelscope::io
