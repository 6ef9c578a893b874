// The symmetry metrics of Berns et al. 2024 compare how symmetric two levels are. As published, the value is
// the gap between the two shares, which is a distance; ours is 1 minus it.

#include <cmath>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/similarity/scorers.hpp"

namespace levelscope {
namespace {

/// The published diagonals cut as many columns from both sides. Where that leaves a spare one, they pair cell
/// (r, r + 1 + k) with (r + 1 + 2 floor(k / 2), r + k mod 2).
double compute_spare_column_symmetry(const Level& level, Mirror mirror) {
  const int margin = (level.width - level.height) / 2;
  const auto cell = [&](int row, int column) {
    const int from_left = mirror == Mirror::diagonal_backward ? level.height - column : column;
    return level.cells[level.index(margin + from_left, row)];
  };
  double pairs = 0;
  double matches = 0;
  for (int row = 0; row < level.height; ++row) {
    for (int k = 0; row + 1 + 2 * (k / 2) < level.height; ++k) {
      ++pairs;
      if (cell(row, row + 1 + k) == cell(row + 1 + 2 * (k / 2), row + k % 2)) ++matches;
    }
  }
  return pairs > 0 ? matches / pairs : 1;
}

/// On symbols, not kinds.
double compute_published_symmetry(const LevelRef& ref, Mirror mirror) {
  const Level& level = *ref.level;
  if (mirror == Mirror::diagonal_forward || mirror == Mirror::diagonal_backward) {
    if (level.height > level.width) {
      fail(
          "{}: the published diagonal symmetries are not defined for a level that is taller than wide; use "
          "the metric without `berns.`",
          ref.full_name());
    }
    if ((level.width - level.height) % 2 == 1) return compute_spare_column_symmetry(level, mirror);
  }
  return symmetry({.width = level.width, .height = level.height, .cells = level.cells}, mirror);
}

class SymmetryScorer : public Scorer {
 public:
  SymmetryScorer(Mirror mirror, bool as_published) : mirror_(mirror), as_published_(as_published) {}

  void score(LevelIdSpan rows, LevelIdSpan columns, std::span<double> out) const override {
    auto value = out.begin();
    for (const std::uint32_t a : rows) {
      for (const std::uint32_t b : columns) {
        const double gap = std::abs(shares_[a] - shares_[b]);
        *value++ = as_published_ ? gap : 1 - gap;
      }
    }
  }

  [[nodiscard]] bool reads_tiles_only() const override { return true; }

 private:
  void add_features(std::span<const LevelRef> levels, const Context& context) override {
    shares_.resize(size() + levels.size());
    parallel_for(context, levels.size(), [&](std::size_t index) {
      const LevelRef& level = levels[index];
      shares_[size() + index] = as_published_ ? compute_published_symmetry(level, mirror_)
                                              : symmetry(make_kind_grid(*level.level, level.game()), mirror_);
    });
  }

  Mirror mirror_;
  bool as_published_;
  Numbers shares_;
};

}  // namespace

std::unique_ptr<Scorer> make_symmetry_scorer(Mirror mirror) {
  return std::make_unique<SymmetryScorer>(mirror, false);
}

std::unique_ptr<Scorer> make_berns_symmetry_scorer(Mirror mirror) {
  return std::make_unique<SymmetryScorer>(mirror, true);
}

}  // namespace levelscope
