// The loops here run along rows of bytes without branches, which lets the compiler vectorise them.
#include "metrics/structure/cell_counts.hpp"

#include <algorithm>

namespace levelscope {
namespace {

constexpr int kEnemyWindow = 5;  // Columns.

/// The indices below `length` for which `counts` gives 1. Sums are kept in 16 bits, eight to a vector.
template <typename Test>
std::size_t count_where(std::size_t length, Test counts) {
  constexpr std::size_t kChunk = 0x8000;
  std::size_t total = 0;
  for (std::size_t start = 0; start < length; start += kChunk) {
    std::uint16_t sum = 0;
    for (std::size_t i = start, end = std::min(length, start + kChunk); i < end; ++i) sum += counts(i);
    total += sum;
  }
  return total;
}

std::vector<std::uint8_t> classes_by_role(const Level& level, const Game& game) {
  std::vector<std::uint8_t> classes(level.symbols.size());
  std::ranges::transform(level.symbols, classes.begin(), [&](const Symbol& symbol) {
    const Roles roles = game.get_roles(symbol);
    return ((roles & kBlockRoles) != 0 ? CellClasses::kBlock : CellClasses::kOpen) |
           ((roles & role::kEnemy) != 0 ? CellClasses::kEnemy : 0);
  });
  return classes;
}

}  // namespace

std::size_t count_equal(const std::uint16_t* a, const std::uint16_t* b, std::size_t length) {
  return count_where(length, [=](std::size_t i) { return a[i] == b[i] ? 1 : 0; });
}

CellClasses::CellClasses(const Level& level, const std::vector<std::uint8_t>& classes)
    : width_(level.width), height_(level.height), cells_(level.cells.size()) {
  std::ranges::transform(level.cells, cells_.begin(),
                         [class_of = classes.data()](std::uint16_t cell) { return class_of[cell]; });
}

std::size_t CellClasses::horizontal_block_pairs() const {
  const std::uint8_t* cells = cells_.data();
  const auto pair_at = [=](std::size_t i) { return cells[i] & cells[i + 1] & kBlock; };
  std::size_t pairs = count_where(cells_.size() - 1, pair_at);
  for (std::size_t end = width_; end < cells_.size(); end += width_) pairs -= pair_at(end - 1);
  return pairs;
}

std::size_t CellClasses::vertical_block_pairs() const {
  const std::uint8_t* above = cells_.data();
  const std::uint8_t* below = above + width_;
  return count_where(cells_.size() - width_, [=](std::size_t i) { return above[i] & below[i] & kBlock; });
}

std::size_t CellClasses::surfaces() const {
  const std::uint8_t* above = cells_.data();
  const std::uint8_t* below = above + width_;
  return count_where(cells_.size() - width_,
                     [=](std::size_t i) { return (above[i] / kOpen) & below[i] & kBlock; });
}

std::size_t CellClasses::clear_columns() const {
  std::vector<std::uint8_t> common(width_, kOpen);
  for (int row = 0; row < height_; ++row) {
    std::transform(common.begin(), common.end(), row_at(row), common.begin(), std::bit_and());
  }
  return std::ranges::count(common, kOpen);
}

std::vector<BlockStack> CellClasses::find_lowest_stacks() const {
  std::vector<BlockStack> stacks(width_);
  for (int column = 0; column < width_; ++column) {
    int row = height_ - 1;
    while (row >= 0 && (row_at(row)[column] & kBlock) == 0) --row;
    if (row < 0) continue;
    stacks[column].lowest_row = row;
    while (row >= 0 && (row_at(row)[column] & kBlock) != 0) --row;
    stacks[column].blocks = stacks[column].lowest_row - row;
  }
  return stacks;
}

std::vector<int> CellClasses::find_highest_block_rows() const {
  std::vector<int> rows(width_);
  for (int row = height_ - 1; row >= 0; --row) {
    std::transform(rows.begin(), rows.end(), row_at(row), rows.begin(),
                   [row](int highest, std::uint8_t cell) { return (cell & kBlock) != 0 ? row : highest; });
  }
  return rows;
}

std::size_t CellClasses::enemy_closeness(int right_reach) const {
  std::vector<std::uint8_t> present(width_);
  for (int row = 0; row < height_; ++row) {
    std::transform(present.begin(), present.end(), row_at(row), present.begin(), std::bit_or());
  }
  std::size_t closeness = 0;
  for (int column = 0; column < width_; ++column) {
    if ((present[column] & kEnemy) == 0) continue;
    for (int other = std::max(0, column - kEnemyWindow); other <= std::min(width_ - 1, column + right_reach);
         ++other) {
      if (other != column && (present[other] & kEnemy) != 0)
        closeness += kEnemyWindow + 1 - std::abs(column - other);
    }
  }
  return closeness;
}

RoleCells::RoleCells(MetricContext& metric_context)
    : roles_(metric_context.grid().roles),
      counts_(count_values(metric_context.grid().cells, roles_.size())),
      classes_(metric_context.level(), classes_by_role(metric_context.level(), metric_context.game())) {}

double RoleCells::count(Roles roles) const {
  std::size_t total = 0;
  for (std::size_t kind = 0; kind < counts_.size(); ++kind)
    total += (roles_[kind] & roles) != 0 ? counts_[kind] : 0;
  return static_cast<double>(total);
}

}  // namespace levelscope
