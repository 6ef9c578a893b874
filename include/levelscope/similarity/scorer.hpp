#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/stats/matrix.hpp"

namespace levelscope {

/// Levels by the numbers that a Scorer gave them.
using LevelIds = std::vector<std::uint32_t>;
using LevelIdSpan = std::span<const std::uint32_t>;

/// Levels as points whose coordinates are divided into terms. Up to rounding, 1 - similarity is the sum of
/// the terms' Euclidean distances, and levels with equal points have equal similarities to every level.
struct TermPoints {
  std::vector<std::size_t> term_ends;  ///< Ascending. The last is the number of dimensions.
  std::vector<float> coordinates;      ///< Point by point.
};

/// One similarity metric and the features of the levels added to it. A new metric derives from this.
class Scorer {
 public:
  virtual ~Scorer() = default;

  /// Computes the levels' features, once, and numbers the levels from 0 in the order of adding. The levels
  /// need not outlive the call. If it throws, the scorer must not be used again.
  LevelIds add(std::span<const LevelRef> levels, const Context& context = {});
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Writes the similarity of rows[r] to columns[c] to out[r * columns.size() + c]. Callers pass up to
  /// get_block_side() of each, from several threads at once. A value depends on its two levels alone.
  virtual void score(LevelIdSpan rows, LevelIdSpan columns, std::span<double> out) const = 0;
  /// Whether score(a, b) is score(b, a) to the last bit, so that half of a matrix is enough.
  [[nodiscard]] virtual bool is_symmetric() const { return true; }
  /// How many rows and columns to score in one call. A slow metric lowers it, to share out and cancel sooner.
  [[nodiscard]] virtual std::size_t get_block_side() const { return 256; }
  /// If true, it can score any grid of tiles, such as a window cut from a level, whatever its name.
  [[nodiscard]] virtual bool reads_tiles_only() const { return false; }
  /// A metric that has this form gets an index for its nearest neighbours.
  [[nodiscard]] virtual std::optional<TermPoints> make_term_points(LevelIdSpan /*levels*/) const {
    return std::nullopt;
  }

 private:
  /// Appends the features of these levels.
  virtual void add_features(std::span<const LevelRef> levels, const Context& context) = 0;

  std::size_t size_ = 0;
};

/// A rectangle of the matrix of `rows` against `columns`. Its positions count within those two lists.
struct ScoreBlock {
  std::size_t first_row = 0;
  std::size_t first_column = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::span<const double> values;
  /// The block stands also for its mirror image across the diagonal, which is not visited.
  bool is_mirrored = false;

  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return values[row * columns + column];
  }
};

/// Scores the matrix a block at a time. `visit` is called from several threads at once, in no fixed order.
void for_each_block(const Scorer& scorer, LevelIdSpan rows, LevelIdSpan columns, const Context& context,
                    const std::function<void(const ScoreBlock&)>& visit);

/// The whole matrix. Throws Error if it cannot fit in memory.
Matrix score_matrix(const Scorer& scorer, LevelIdSpan rows, LevelIdSpan columns, const Context& context = {});

/// Throws an Error with the remedy if `rows` x `columns` results of `bytes_each` would take more than half of
/// the machine's memory, or more than 8 GB.
void require_room_for_pairs(std::size_t rows, std::size_t columns, std::size_t bytes_each = sizeof(double));

struct Neighbour {
  std::uint32_t index = 0;  ///< A position in the list that was searched.
  double similarity = 0;
  bool operator==(const Neighbour&) const = default;
};

/// For each row its `count` most similar columns, best first, and among equals the earlier. A level is not
/// its own neighbour. Never holds the whole matrix.
std::vector<std::vector<Neighbour>> find_nearest_neighbours(const Scorer& scorer, LevelIdSpan rows,
                                                            LevelIdSpan columns, std::size_t count,
                                                            const Context& context = {});

}  // namespace levelscope
