#include "io/formats/grid_builder.hpp"

#include <utf8.h>

#include <algorithm>
#include <bitset>
#include <charconv>
#include <set>

#include "io/formats/array_elements.hpp"
#include "io/formats/byte_grid.hpp"
#include "io/limits.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// Tiled's export may leave flip bits on an id, and writes it as a signed or unsigned 32-bit number. The ids
/// under them are taken to be below 2^24, which tells them from small negative ids such as -1 for empty.
std::int64_t clear_flip_bits(std::int64_t id) {
  if (id < INT32_MIN || id > UINT32_MAX) return id;
  const auto bits = static_cast<std::uint32_t>(id);
  return (bits & 0x0F00'0000) == 0 ? bits & 0x00FF'FFFF : id;
}

bool consists_of(std::string_view text, std::string_view bytes) {
  return text.find_first_not_of(bytes) == std::string_view::npos;
}

/// Such as "wall", "Door_2", "Water:1" or "Item.type=KeyA".
bool is_identifier(std::string_view text) {
  const std::string word = to_lower_case(text.substr(0, text.contains('=') ? text.find('.') : text.size()));
  std::bitset<256> letters;
  for (const char byte : word) letters[static_cast<unsigned char>(byte)] = byte >= 'a';
  return letters.count() >= 3 && word[0] >= 'a' && word.find_first_of("aeiouy") != std::string::npos &&
         consists_of(word, "abcdefghijklmnopqrstuvwxyz0123456789_:");
}

}  // namespace

bool is_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

void check_level_size(std::uint64_t width, std::uint64_t height) {
  if (width == 0 || height == 0) fail("the level has no cells");
  if (width > kMaxLevelSide || height > kMaxLevelSide || width * height > kMaxLevelCells) {
    fail(
        "a level of {} rows and {} columns is over the limit of 8,192 x 8,192 cells, or 1,000,000 along a "
        "side",
        height, width);
  }
}

std::uint16_t Palette::add(std::string_view symbol) {
  if (symbols_.size() == kMaxLevelSymbols) fail("a level has more than the limit of 65,536 different tiles");
  if (symbols_.empty()) symbols_.reserve(16);
  symbols_.emplace_back(symbol);
  return symbols_.size() - 1;
}

std::uint16_t Palette::of_symbol(std::string_view symbol) {
  if (symbol.size() == 1 && is_ascii(symbol)) {
    std::uint8_t& short_cut = by_character_[symbol[0]];
    if (short_cut == 0 && symbols_.size() < kMaxShortCuts) short_cut = add(symbol) + 1;
    if (short_cut != 0) return short_cut - 1;
  }
  const auto [entry, is_new] = by_symbol_.try_emplace(Symbol(symbol));
  if (is_new) entry->second = add(symbol);
  return entry->second;
}

std::uint16_t Palette::of_new_or_large_id(std::int64_t id) {
  if (static_cast<std::uint64_t>(id) < by_small_id_.size() && symbols_.size() < kMaxShortCuts) {
    const std::uint16_t index = of_symbol(std::to_string(id));
    by_small_id_[id] = index + 1;
    return index;
  }
  const auto [entry, is_new] = by_id_.try_emplace(id);
  if (is_new) entry->second = of_symbol(std::to_string(id));
  return entry->second;
}

Level Palette::finish(std::size_t width, std::vector<std::uint16_t> cells) {
  if (cells.size() < 1024) symbols_.shrink_to_fit();  // Else a small level would be mostly palette.
  return {.width = static_cast<int>(width),
          .height = static_cast<int>(cells.size() / width),
          .symbols = std::move(symbols_),
          .cells = std::move(cells)};
}

void GridBuilder::add_field(std::string_view field) {
  std::int64_t id = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), id);
  if (error == std::errc() && end == field.data() + field.size()) [[likely]] {
    return add_id(clear_flip_bits(id));
  }
  if (field.empty()) fail("a cell is empty; give it a tile, such as -1");
  if (!utf8::is_valid(field.begin(), field.end())) fail("the text is not UTF-8; save it as UTF-8");
  // Words such as "inf" and "nan" are names.
  if (field.size() == 1 || field.find_first_of("0123456789") == std::string_view::npos)
    return add_symbol(field);
  std::string digits(field);
  std::ranges::replace(digits, ',', '.');
  const std::optional<double> number = parse_number(digits);
  if (!number) return add_symbol(field);
  if (const auto whole = whole_number(*number)) return add_id(*whole);
  if (rows_ == 0) throw NotALevel("a table of fractions, such as latent vectors");
  fail("the cell {} is not an integer", field);
}

void GridBuilder::end_row() {
  const std::size_t length = cells_.size() - rows_ * width_;
  if (rows_ == 0) width_ = length;
  ++rows_;
  if (length != width_)
    fail("row {} has {} where the first has {}; make them equal", rows_, format_count(length, "cell"),
         width_);
  check_level_size(width_, rows_);
}

RawLevel GridBuilder::finish() {
  check_level_size(width_, rows_);
  cells_.shrink_to_fit();
  return {.level = palette_.finish(width_, std::move(cells_))};
}

RawLevel make_level_from_text(std::span<const std::string_view> rows, std::size_t width,
                              std::size_t first_line) {
  check_level_size(width, rows.size());
  std::string copy;
  const auto is_gap = [](std::string_view row, std::string_view next) { return row.end() != next.begin(); };
  if (std::ranges::adjacent_find(rows, is_gap) != rows.end()) {
    for (const std::string_view row : rows) copy += row;
  }
  const std::string_view cells =
      copy.empty() ? std::string_view(rows.front().begin(), rows.back().end()) : copy;
  RawLevel raw;
  if (is_ascii(cells)) {
    raw = make_level_from_bytes(cells, width, [](char byte) { return Symbol(1, byte); });
  } else {
    GridBuilder grid;
    grid.reserve(width * rows.size());
    for (const std::string_view row : rows) {
      if (!utf8::is_valid(row.begin(), row.end()))
        fail_at(first_line + grid.rows(), "the text is not UTF-8; save it as UTF-8");
      for (const std::string_view cell : characters(row)) grid.add_symbol(cell);
      grid.end_row();
    }
    raw = grid.finish();
  }
  raw.first_line = first_line;
  return raw;
}

bool is_rectangle(std::span<const std::string_view> lines) {
  const std::size_t width = lines.empty() ? 0 : count_characters(lines.front());
  return std::ranges::all_of(lines, [&](std::string_view line) { return count_characters(line) == width; });
}

bool are_tile_names(std::span<const std::string_view> texts) {
  if (std::ranges::all_of(texts, [](std::string_view text) { return text.size() <= 2; })) return true;
  constexpr std::size_t kMaxNameLength = 80;
  if (texts.front().size() > kMaxNameLength) return false;
  // Rows may be letters or digits too, but they have one length, and are many and different.
  const bool may_be_rows = is_rectangle(texts);
  const bool are_few = std::set(texts.begin(), texts.end()).size() < std::min<std::size_t>(3, texts.size());
  const auto is_name = [&](std::string_view text) {
    if (count_characters(text) <= 2) return true;
    if (text.size() == 9 && text[0] == '#' && consists_of(text.substr(1), "0123456789abcdef")) return true;
    if (text.contains(':') && text.back() >= '0' && text.back() <= '9' &&
        (text.contains(',') || text[0] > '@'))
      return true;
    if (consists_of(text.substr(text[0] == '-' ? 1 : 0), "0123456789"))
      return !may_be_rows || (text.size() == 3 && text[0] != '0');
    const bool is_short_word = text.size() <= 5 && to_lower_case(text.substr(1)) == text.substr(1);
    return is_identifier(text) && (!may_be_rows || are_few || is_short_word);
  };
  return 2 * std::ranges::count_if(texts, is_name) > std::ssize(texts);
}

void LineBlock::add(std::string_view line, std::size_t line_number) {
  if (ends_.empty()) first_line_ = line_number;
  if (text_.size() + line.size() > kMaxLevelCells || ends_.size() == kMaxLevelSide) {
    fail_at(line_number, "the level is over the limit of 8,192 x 8,192 cells, or 1,000,000 along a side");
  }
  if (text_.empty()) {
    text_.reserve(4096);
    ends_.reserve(32);
  }
  text_ += line;
  ends_.push_back(text_.size());
}

std::string_view LineBlock::back() const {
  return std::string_view(text_).substr(ends_.size() < 2 ? 0 : ends_[ends_.size() - 2]);
}

void LineBlock::clear() {
  text_.clear();
  ends_.clear();
}

std::span<const std::string_view> LineBlock::lines() {
  lines_.resize(ends_.size());
  for (std::size_t line = 0, start = 0; line < ends_.size(); start = ends_[line++]) {
    lines_[line] = {text_.data() + start, ends_[line] - start};
  }
  return lines_;
}

}  // namespace levelscope::io
