#include "levelscope/generate/markov.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "generate/markov/chain.hpp"
#include "generate/training_set.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {

/// The training levels as sequences of numbered slices.
struct SlicedLevels {
  int slice_size = 0;
  std::vector<std::uint16_t> tiles;  ///< Of the distinct slices, one after another.
  std::vector<TokenChain::Sequence> sequences;
};

namespace {

/// The columns between Mario's start and finish, as [first, end).
std::pair<int, int> list_unmarked_columns(const Level& level, const TrainingSet& set) {
  std::vector<int> walls{-1, level.width};
  std::vector<bool> is_marker(set.symbols.size());
  for (std::size_t tile = 0; tile < is_marker.size(); ++tile) is_marker[tile] = set.is_marker(tile);
  for (std::size_t cell = 0; cell < level.cells.size(); ++cell) {
    if (is_marker[level.cells[cell]]) walls.push_back(cell % level.width);
  }
  std::ranges::sort(walls);
  std::pair<int, int> widest{0, 0};
  for (std::size_t i = 1; i < walls.size(); ++i) {
    if (walls[i] - walls[i - 1] - 1 > widest.second - widest.first) widest = {walls[i - 1] + 1, walls[i]};
  }
  return widest.first < widest.second ? widest : std::pair(0, level.width);
}

/// Slices of smaller levels are filled up with background: columns at the top, and rows at the right.
SlicedLevels slice_levels(const TrainingSet& set, Slices by, const Context& context) {
  const bool by_columns = by == Slices::columns;
  const auto across = by_columns ? &Level::height : &Level::width;
  const auto [smallest, largest] = std::ranges::minmax_element(set.levels, {}, across);
  SlicedLevels sliced{.slice_size = (*largest).*across};
  if ((*smallest).*across < sliced.slice_size) {
    context.log_message(
        format_text("the training levels differ in {}; the smaller are filled up to {} with `{}`",
                    by_columns ? "height" : "width", sliced.slice_size, set.symbols[set.background]));
  }
  std::unordered_map<std::u16string, std::uint32_t> numbers;
  for (const Level& level : set.levels) {
    const auto [first, end] = by_columns ? list_unmarked_columns(level, set) : std::pair(0, level.height);
    const int offset = by_columns ? sliced.slice_size - level.height : 0;
    std::u16string slice(sliced.slice_size, set.background);
    TokenChain::Sequence& sequence = sliced.sequences.emplace_back();
    for (int position = first; position < end; ++position) {
      for (int i = 0; i < level.*across; ++i) {
        slice[offset + i] = level.cells[by_columns ? level.index(position, i) : level.index(i, position)];
      }
      const auto [entry, is_new] = numbers.try_emplace(slice, numbers.size());
      if (is_new) sliced.tiles.insert(sliced.tiles.end(), slice.begin(), slice.end());
      sequence.push_back(entry->second);
    }
  }
  return sliced;
}

int checked_order(int order) {
  require_within("the order", order, 0, kMaxGeneratedSide);
  return order;
}

}  // namespace

class MarkovGenerator::Model {
 public:
  Model(const TrainingSet& set, const MarkovOptions& options, const Context& context)
      : game_(set.game),
        symbols_(set.symbols),
        by_columns_(options.by == Slices::columns),
        slices_(slice_levels(set, options.by, context)),
        chain_(slices_.sequences, checked_order(options.order)),
        length_(by_columns_ ? options.width.value_or(set.median.width)
                            : options.height.value_or(set.median.height)) {
    const char* slice = by_columns_ ? "column" : "row";
    require_within(by_columns_ ? "the width" : "the height", length_, 1, kMaxGeneratedSide);
    if ((by_columns_ ? options.height : options.width).value_or(slices_.slice_size) != slices_.slice_size) {
      fail("a chain of {}s keeps the {} of the training levels, {}; leave that option out", slice,
           by_columns_ ? "height" : "width", slices_.slice_size);
    }
    if (!chain_.can_walk(length_)) {
      context.log_message(
          format_text("no path through the training levels has {}, so the chain starts again at its ends",
                      format_count(length_, slice)));
    }
  }

  [[nodiscard]] GamePtr game() const { return game_; }
  [[nodiscard]] Shape shape() const {
    return by_columns_ ? Shape{length_, slices_.slice_size} : Shape{slices_.slice_size, length_};
  }

  [[nodiscard]] Level draw(Random random) const {
    TokenChain::Sequence tokens(length_);
    chain_.walk(tokens, random);
    const std::size_t size = slices_.slice_size;
    Level level{.width = shape().width, .height = shape().height, .symbols = symbols_};
    level.cells.resize(length_ * size);
    const std::size_t along = by_columns_ ? 1 : size;
    const std::size_t across = by_columns_ ? length_ : 1;
    for (std::size_t position = 0; position < tokens.size(); ++position) {
      const std::uint16_t* slice = &slices_.tiles[tokens[position] * size];
      for (std::size_t i = 0; i < size; ++i) level.cells[position * along + i * across] = slice[i];
    }
    return level;
  }

 private:
  GamePtr game_;
  std::vector<Symbol> symbols_;
  bool by_columns_;
  SlicedLevels slices_;
  TokenChain chain_;
  int length_;
};

MarkovGenerator::MarkovGenerator(const Corpus& training, const MarkovOptions& options, const Context& context)
    : model_(std::make_shared<const Model>(make_training_set(training), options, context)) {}

GamePtr MarkovGenerator::game() const { return model_->game(); }
Generator::Shape MarkovGenerator::shape() const { return model_->shape(); }

std::vector<Level> MarkovGenerator::make(std::size_t first, std::size_t count, const Context& context) const {
  std::vector<Level> levels(count);
  parallel_for(
      context, count, [&](std::size_t i) { levels[i] = model_->draw(Random(context.seed, first + i)); },
      "generating");
  return levels;
}

}  // namespace levelscope
