// `hamming`: the share of cells that hold the same kind. Levels of unequal size meet at their bottom left
// corners, where a platformer starts, and a cell that only one of them has counts as different.

#include <algorithm>
#include <limits>
#include <utility>

#include "levelscope/core/parallel.hpp"
#include "levelscope/similarity/kernels.hpp"
#include "levelscope/similarity/scorers.hpp"
#include "levelscope/similarity/tile_codes.hpp"

namespace levelscope {
namespace {

/// A level in bands of 16 rows from the bottom, each band column by column. What two levels have in common is
/// then the start of each band, whatever their sizes.
template <typename Code>
class BandedLevel {
 public:
  static constexpr std::size_t kBandRows = 16;
  /// Levels are padded with the one and panels with the other, so that padding never matches.
  static constexpr Code kPadding = std::numeric_limits<Code>::max();
  static constexpr Code kPanelPadding = kPadding - 1;

  BandedLevel() = default;
  BandedLevel(std::size_t width, std::size_t height, Code padding)
      : width_(width),
        height_(height),
        band_size_(round_up(width * kBandRows, kVectorCodes)),
        vectors_(size() / kVectorCodes) {
    std::fill_n(band(0), size(), padding);
  }
  BandedLevel(const Level& level, const CodedPalette& palette)
      : BandedLevel(level.width, level.height, kPadding) {
    const std::uint32_t* codes = palette.data();
    for (std::size_t rise = 0; rise < height_; ++rise) {
      const std::uint16_t* cells = &level.cells[level.index(0, height_ - 1 - rise)];
      Code* out = band(rise / kBandRows) + rise % kBandRows;
      for (std::size_t column = 0, end = width_; column < end; ++column) {
        out[column * kBandRows] = codes[cells[column]];
      }
    }
  }
  /// The same level in wider codes.
  template <typename Narrow>
  explicit BandedLevel(const BandedLevel<Narrow>& other)
      : BandedLevel(other.width(), other.height(), kPadding) {
    for (std::size_t index = 0; index < bands(); ++index) {
      std::transform(other.band(index), other.band(index) + width_ * kBandRows, band(index), [](Narrow code) {
        return code == BandedLevel<Narrow>::kPadding ? kPadding : Code{code};
      });
    }
  }

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t height() const { return height_; }
  [[nodiscard]] std::size_t bands() const { return (height_ + kBandRows - 1) / kBandRows; }
  [[nodiscard]] std::size_t get_band_size() const { return band_size_; }
  [[nodiscard]] std::size_t size() const { return bands() * band_size_; }
  Code* band(std::size_t index) { return reinterpret_cast<Code*>(vectors_.data()) + index * band_size_; }
  [[nodiscard]] const Code* band(std::size_t index) const {
    return reinterpret_cast<const Code*>(vectors_.data()) + index * band_size_;
  }

 private:
  static constexpr std::size_t kVectorCodes = kernels::kVectorBytes / sizeof(Code);
  struct alignas(kernels::kVectorBytes) Vector {
    std::array<Code, kVectorCodes> codes;
  };

  std::size_t width_ = 0;
  std::size_t height_ = 0;
  std::size_t band_size_ = 0;
  std::vector<Vector> vectors_;
};

/// A few levels in frames of one size, which stay in the first-level cache while all rows pass by.
template <typename Code>
class HammingPanel {
 public:
  using Banded = BandedLevel<Code>;

  HammingPanel(const std::vector<Banded>& levels, LevelIdSpan ids) {
    std::size_t width = 0;
    for (const std::uint32_t id : ids) {
      width = std::max(width, levels[id].width());
      bands_ = std::max(bands_, levels[id].bands());
    }
    frames_ = Banded(width, kernels::kEqualPanel * bands_ * Banded::kBandRows, Banded::kPanelPadding);
    for (std::size_t frame = 0; frame < ids.size(); ++frame) {
      const Banded& level = levels[ids[frame]];
      for (std::size_t band = 0; band < level.bands(); ++band) {
        std::transform(level.band(band), level.band(band) + level.get_band_size(),
                       frames_.band(frame * bands_ + band),
                       [](Code code) { return std::min(code, Banded::kPanelPadding); });
      }
    }
  }

  [[nodiscard]] kernels::EqualCounts count_equal(const Banded& level) const {
    kernels::EqualCounts counts{};
    const std::size_t stride = bands_ * frames_.get_band_size();
    const std::size_t bands = std::min(bands_, level.bands());
    if (level.get_band_size() == frames_.get_band_size()) {
      kernels::count_equal(level.band(0), frames_.band(0), stride, bands * level.get_band_size(), counts);
      return counts;
    }
    const std::size_t size = std::min(level.get_band_size(), frames_.get_band_size());
    for (std::size_t band = 0; band < bands; ++band) {
      kernels::count_equal(level.band(band), frames_.band(band), stride, size, counts);
    }
    return counts;
  }

 private:
  std::size_t bands_ = 0;
  Banded frames_;  ///< One above the other.
};

/// How many of the first levels share a panel: fewer than it holds where a wide one and a tall one would make
/// the frames far larger than either.
template <typename Code>
std::size_t get_panel_size(const std::vector<BandedLevel<Code>>& levels, LevelIdSpan ids) {
  std::size_t band_size = 0;
  std::size_t bands = 0;
  std::size_t held = 0;
  std::size_t count = 0;
  for (; count < std::min(ids.size(), kernels::kEqualPanel); ++count) {
    const BandedLevel<Code>& level = levels[ids[count]];
    band_size = std::max(band_size, level.get_band_size());
    bands = std::max(bands, level.bands());
    held += level.size();
    if (band_size * bands > 2 * held) break;
  }
  return count;
}

template <typename Code>
void score_hamming(const std::vector<BandedLevel<Code>>& levels, LevelIdSpan rows, LevelIdSpan columns,
                   std::span<double> out) {
  for (std::size_t first = 0; first < columns.size();) {
    const LevelIdSpan ids = columns.subspan(first, get_panel_size(levels, columns.subspan(first)));
    const HammingPanel<Code> panel(levels, ids);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const BandedLevel<Code>& a = levels[rows[row]];
      const kernels::EqualCounts equal = panel.count_equal(a);
      for (std::size_t frame = 0; frame < ids.size(); ++frame) {
        const BandedLevel<Code>& b = levels[ids[frame]];
        out[row * columns.size() + first + frame] =
            static_cast<double>(equal[frame]) /
            static_cast<double>(cells_of_either(a.width(), a.height(), b.width(), b.height()));
      }
    }
    first += ids.size();
  }
}

class HammingScorer : public Scorer {
 public:
  void score(LevelIdSpan rows, LevelIdSpan columns, std::span<double> out) const override {
    if (fits_bytes()) {
      score_hamming(narrow_, rows, columns, out);
    } else {
      score_hamming(wide_, rows, columns, out);
    }
  }

  /// So that a block's rows stay in the second-level cache.
  [[nodiscard]] std::size_t get_block_side() const override { return 128; }

  [[nodiscard]] bool reads_tiles_only() const override { return true; }

 private:
  [[nodiscard]] bool fits_bytes() const { return tiles_.size() <= BandedLevel<std::uint8_t>::kPanelPadding; }

  void add_features(std::span<const LevelRef> levels, const Context& context) override {
    const std::vector<CodedPalette> palettes = tiles_.palettes(levels);
    const auto append_to = [&](auto& banded) {
      banded.resize(size() + levels.size());
      parallel_for(context, levels.size(), [&](std::size_t index) {
        banded[size() + index] = {*levels[index].level, palettes[index]};
      });
    };
    if (fits_bytes()) return append_to(narrow_);
    for (const auto& level : std::exchange(narrow_, {})) wide_.emplace_back(level);
    append_to(wide_);
  }

  TileCodes tiles_;
  std::vector<BandedLevel<std::uint8_t>> narrow_;
  std::vector<BandedLevel<std::uint32_t>> wide_;  ///< Takes over once the codes outgrow a byte.
};

}  // namespace

std::unique_ptr<Scorer> make_hamming_scorer() { return std::make_unique<HammingScorer>(); }

}  // namespace levelscope
