#include "io/levels/level_splitter.hpp"

#include <algorithm>
#include <charconv>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

int parse_positive_number(std::string_view text) {
  text = trim(text);
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::max(number, 0) : 0;
}

/// In a game without a void tile, a room that is all one tile is taken for the void between rooms.
bool is_void(const Level& piece, const Game& game, bool is_room) {
  const std::vector<std::size_t> counts = count_symbols(piece);
  if ((game.roles() & role::kVoid) == 0) return is_room && std::ranges::max(counts) == piece.cells.size();
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts[index] > 0 && (game.get_roles(piece.symbols[index]) & role::kVoid) == 0) return false;
  }
  return true;
}

}  // namespace

LevelSplitter::LevelSplitter(const ReadOptions& options)
    : transpose_(options.transpose), into_rooms_(!options.rooms.empty()), stride_(options.stride) {
  if (into_rooms_ && !options.window.empty()) fail("`rooms=` and `window=` exclude each other; give one");
  if (stride_ < 1) fail("`stride=` is {}; it must be at least 1", stride_);
  if (stride_ != 1 && options.window.empty())
    fail("`stride=` is the step between windows; give `window=` too");
  const std::string size = to_lower_case(into_rooms_ ? options.rooms : options.window);
  if (size.empty()) return;
  const std::vector<std::string_view> sides = split(size, 'x');
  columns_ = parse_positive_number(sides.back());
  rows_ = sides.size() == 2 ? parse_positive_number(sides.front()) : 0;
  if (columns_ == 0 || (sides.size() > 1 && rows_ == 0)) {
    fail("'{}' is no size; give ROWSxCOLUMNS, such as 11x16, or only the columns for the whole height", size);
  }
}

void LevelSplitter::check_fit(const Level& level) const {
  const int rows = rows_ > 0 ? rows_ : level.height;
  const auto fits = [&](int height, int width) {
    return into_rooms_ ? height % rows == 0 && width % columns_ == 0 : height >= rows && width >= columns_;
  };
  if (fits(level.height, level.width)) return;
  const char* remedy = "sizes are ROWSxCOLUMNS";
  if (rows_ > 0 && fits(level.width, level.height)) {
    remedy = transpose_ ? "it would without `transpose=`"
                        : "it would if it is stored transposed: add `transpose=`";
  }
  fail("{} of {} rows and {} columns does not {} of {}x{}; {}", level.name, level.height, level.width,
       into_rooms_ ? "divide into rooms" : "hold a window", rows, columns_, remedy);
}

std::size_t LevelSplitter::cut(Level level, const Game& game, const std::function<void(Level&&)>& use) const {
  if (transpose_) level = transpose_level(std::move(level));
  if (columns_ == 0) {
    use(std::move(level));
    return 0;
  }
  check_fit(level);
  const int rows = rows_ > 0 ? rows_ : level.height;
  const int step_down = into_rooms_ ? rows : std::min(stride_, level.height);
  const int step_right = into_rooms_ ? columns_ : std::min(stride_, level.width);
  std::size_t kept = 0;
  std::size_t left_out = 0;
  for (int row = 0; row + rows <= level.height; row += step_down) {
    for (int column = 0; column + columns_ <= level.width; column += step_right) {
      Level piece = crop(level, {column, row}, columns_, rows);
      if (is_void(piece, game, into_rooms_)) {
        ++left_out;
        continue;
      }
      piece.name = format_text("{}#{}", level.name, ++kept);
      use(std::move(piece));
    }
  }
  return left_out;
}

}  // namespace levelscope::io
