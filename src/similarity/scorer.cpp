#include "levelscope/similarity/scorer.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/similarity/kernels.hpp"
#include "similarity/index/term_tree.hpp"

namespace levelscope {
namespace {

constexpr double kMaxPairBytes = 8e9;

/// A total order, so that the best few do not depend on the order in which they were met.
constexpr auto kIsNearer = [](const Neighbour& a, const Neighbour& b) {
  return a.similarity != b.similarity ? a.similarity > b.similarity : a.index < b.index;
};

/// The best few of each row so far, as heaps with the worst on top.
class NearestLists {
 public:
  NearestLists(std::size_t rows, std::size_t count)
      : count_(count), heaps_(rows), thresholds_(rows, -HUGE_VAL) {}

  /// Offers each pair to its row and, if the block is mirrored, to its column.
  void offer_block(const ScoreBlock& block, LevelIdSpan rows, LevelIdSpan columns) {
    const Numbers unreachable(block.is_mirrored ? 0 : block.columns, HUGE_VAL);
    const double* column_thresholds =
        block.is_mirrored ? &thresholds_[block.first_column] : unreachable.data();
    for (std::uint32_t row = block.first_row; row < block.first_row + block.rows; ++row) {
      const std::span<const double> values =
          block.values.subspan((row - block.first_row) * block.columns, block.columns);
      if (!kernels::any_reaches(values, thresholds_[row], column_thresholds)) continue;
      for (std::uint32_t column = block.first_column; const double similarity : values) {
        if (similarity >= thresholds_[row] && rows[row] != columns[column]) offer(row, {column, similarity});
        if (block.is_mirrored && similarity >= thresholds_[column] && rows[row] != columns[column])
          offer(column, {row, similarity});
        ++column;
      }
    }
  }

  std::vector<std::vector<Neighbour>> take_sorted() && {
    for (std::vector<Neighbour>& heap : heaps_) std::ranges::sort_heap(heap, kIsNearer);
    return std::move(heaps_);
  }

 private:
  void offer(std::size_t row, const Neighbour& neighbour) {
    std::vector<Neighbour>& heap = heaps_[row];
    if (heap.size() == count_) {
      if (!kIsNearer(neighbour, heap.front())) return;
      std::ranges::pop_heap(heap, kIsNearer);
      heap.pop_back();
    }
    heap.reserve(count_);
    heap.push_back(neighbour);
    std::ranges::push_heap(heap, kIsNearer);
    if (heap.size() == count_) thresholds_[row] = heap.front().similarity;
  }

  std::size_t count_;
  std::vector<std::vector<Neighbour>> heaps_;
  Numbers thresholds_;  ///< The similarity that a new neighbour of each row must reach.
};

/// The same result as scoring every pair. Nothing if the metric has no index, or one would not pay off.
std::optional<std::vector<std::vector<Neighbour>>> find_nearest_by_index(
    const Scorer& scorer, LevelIdSpan rows, LevelIdSpan columns, std::size_t count, const Context& context) {
  constexpr std::size_t kMinIndexedLevels = 512;
  constexpr std::size_t kMinColumnsPerNeighbour = 32;
  if (std::min(rows.size(), columns.size()) < kMinIndexedLevels ||
      columns.size() < kMinColumnsPerNeighbour * count) {
    return std::nullopt;
  }
  const std::optional<TermPoints> points = scorer.make_term_points(columns);
  if (!points) return std::nullopt;
  std::vector<std::vector<Neighbour>> lists(rows.size());
  const auto rank_candidates = [&](std::size_t row, std::span<const std::uint32_t> candidates) {
    LevelIds ids;
    std::vector<Neighbour> neighbours;
    for (const std::uint32_t column : candidates) {
      if (columns[column] == rows[row]) continue;
      ids.push_back(columns[column]);
      neighbours.push_back({column});
    }
    Numbers similarities(ids.size());
    scorer.score(rows.subspan(row, 1), ids, similarities);
    for (std::size_t index = 0; index < ids.size(); ++index)
      neighbours[index].similarity = similarities[index];
    std::ranges::sort(neighbours, kIsNearer);
    lists[row].assign(neighbours.begin(), neighbours.begin() + std::min(count, neighbours.size()));
  };
  // One more is requested, since a level may find itself.
  find_nearest_candidates(*points,
                          std::ranges::equal(rows, columns) ? std::nullopt : scorer.make_term_points(rows),
                          count + 1, context, rank_candidates);
  return lists;
}

}  // namespace

LevelIds Scorer::add(std::span<const LevelRef> levels, const Context& context) {
  if (levels.empty()) return {};
  add_features(levels, context);
  LevelIds ids(levels.size());
  std::iota(ids.begin(), ids.end(), size_);
  size_ += levels.size();
  return ids;
}

void for_each_block(const Scorer& scorer, LevelIdSpan rows, LevelIdSpan columns, const Context& context,
                    const std::function<void(const ScoreBlock&)>& visit) {
  const std::size_t side = scorer.get_block_side();
  const std::size_t down = (rows.size() + side - 1) / side;
  const std::size_t across = (columns.size() + side - 1) / side;
  const bool half = scorer.is_symmetric() && std::ranges::equal(rows, columns);
  const auto score_block = [&](std::size_t index) {
    ScoreBlock block{.first_row = index / across * side, .first_column = index % across * side};
    if (half && block.first_column < block.first_row) return;
    block.rows = std::min(side, rows.size() - block.first_row);
    block.columns = std::min(side, columns.size() - block.first_column);
    block.is_mirrored = half && block.first_column > block.first_row;
    Numbers values(block.rows * block.columns);
    scorer.score(rows.subspan(block.first_row, block.rows),
                 columns.subspan(block.first_column, block.columns), values);
    block.values = values;
    visit(block);
  };
  parallel_for(context, down * across, score_block, "Comparing levels");
}

void require_room_for_pairs(std::size_t rows, std::size_t columns, std::size_t bytes_each) {
  const double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  const double room = std::min(memory / 2, kMaxPairBytes);
  const double bytes =
      static_cast<double>(rows) * static_cast<double>(columns) * static_cast<double>(bytes_each);
  if (bytes > room) {
    fail(
        "{} would take {:.1f} GB, and there is room for {:.1f} GB; ask for a few nearest levels with "
        "`top=` K, or compare fewer levels",
        format_count(rows * columns, "pair"), bytes / 1e9, room / 1e9);
  }
}

Matrix score_matrix(const Scorer& scorer, LevelIdSpan rows, LevelIdSpan columns, const Context& context) {
  require_room_for_pairs(rows.size(), columns.size());
  Matrix matrix = Matrix::zeros(rows.size(), columns.size());
  for_each_block(scorer, rows, columns, context, [&](const ScoreBlock& block) {
    for (std::size_t row = 0; row < block.rows; ++row) {
      std::ranges::copy(block.values.subspan(row * block.columns, block.columns),
                        &matrix.at(block.first_row + row, block.first_column));
    }
    if (!block.is_mirrored) return;
    for (std::size_t column = 0; column < block.columns; ++column) {
      double* out = &matrix.at(block.first_column + column, block.first_row);
      for (std::size_t row = 0; row < block.rows; ++row) out[row] = block.at(row, column);
    }
  });
  return matrix;
}

std::vector<std::vector<Neighbour>> find_nearest_neighbours(const Scorer& scorer, LevelIdSpan rows,
                                                            LevelIdSpan columns, std::size_t count,
                                                            const Context& context) {
  count = std::min(count, columns.size());
  require_room_for_pairs(rows.size(), count, sizeof(Neighbour));
  if (count == 0) return std::vector<std::vector<Neighbour>>(rows.size());
  if (auto lists = find_nearest_by_index(scorer, rows, columns, count, context)) return *std::move(lists);
  NearestLists lists(rows.size(), count);

  std::vector<std::mutex> locks(rows.size() / scorer.get_block_side() + 1);
  for_each_block(scorer, rows, columns, context, [&](const ScoreBlock& block) {
    // A mirrored block lies above the diagonal, so locks are always taken in ascending order.
    const std::scoped_lock row_lock(locks[block.first_row / scorer.get_block_side()]);
    std::unique_lock<std::mutex> column_lock;
    if (block.is_mirrored)
      column_lock = std::unique_lock(locks[block.first_column / scorer.get_block_side()]);
    lists.offer_block(block, rows, columns);
  });
  return std::move(lists).take_sorted();
}

}  // namespace levelscope
