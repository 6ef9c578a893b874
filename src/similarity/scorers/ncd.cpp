// Normalised compression distance (Cilibrasi and Vitanyi 2005), as a similarity:
//   1 - (C(ab) - min(C(a), C(b))) / max(C(a), C(b)), with a level's cells taken row by row.
//
// `berns.ncd` takes C from zlib at level 9, as Berns et al. 2024 do. `ncd` takes the complexity of Lempel and
// Ziv 1976: the number of phrases, each the longest copy of something earlier plus one new cell. That has no
// header, no window and no limit on the alphabet, and needs an index for each level rather than for each
// pair. Its C(ab) is the mean over both orders.

#include <zlib.h>

#include <algorithm>
#include <new>
#include <string>

#include "levelscope/core/parallel.hpp"
#include "levelscope/similarity/scorers.hpp"
#include "levelscope/similarity/suffix_array.hpp"
#include "levelscope/similarity/tile_codes.hpp"

namespace levelscope {
namespace {

double compute_compression_similarity(double a, double b, double both) {
  return 1 - (both - std::min(a, b)) / std::max(a, b);
}

class PhrasedLevel {
 public:
  PhrasedLevel() = default;
  explicit PhrasedLevel(std::vector<std::uint32_t> cells)
      : cells_(std::move(cells)),
        own_matches_(cells_.compute_earlier_match_lengths()),
        phrases_(phrases_after({})) {}

  [[nodiscard]] double phrases() const { return phrases_; }
  /// The phrases of both levels with this one second.
  [[nodiscard]] double joint_phrases(const PhrasedLevel& first) const {
    return first.phrases_ + phrases_after(first.cells_);
  }

 private:
  /// A last copy that needs no new cell is free, so a level adds nothing to itself.
  [[nodiscard]] double phrases_after(const SuffixArray& known) const {
    const SuffixArray::Text text = cells_.text();
    std::size_t phrases = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      at += std::max<std::size_t>(own_matches_[at], known.find_longest_match(text.subspan(at)).length);
      if (at < text.size()) ++phrases;
    }
    return static_cast<double>(phrases);
  }

  SuffixArray cells_;
  std::vector<std::uint32_t> own_matches_;
  double phrases_ = 0;
};

class NcdScorer : public Scorer {
 public:
  void score(LevelIdSpan rows, LevelIdSpan columns, std::span<double> out) const override {
    // A pass for each order keeps the index that is searched in the cache.
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t column = 0; column < columns.size(); ++column) {
        out[row * columns.size() + column] = levels_[columns[column]].joint_phrases(levels_[rows[row]]);
      }
    }
    for (std::size_t column = 0; column < columns.size(); ++column) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const PhrasedLevel& a = levels_[rows[row]];
        const PhrasedLevel& b = levels_[columns[column]];
        double& value = out[row * columns.size() + column];
        const double both = (value + a.joint_phrases(b)) / 2;
        value = std::clamp(compute_compression_similarity(a.phrases(), b.phrases(), both), 0.0, 1.0);
      }
    }
  }
  [[nodiscard]] std::size_t get_block_side() const override { return 16; }

  [[nodiscard]] bool reads_tiles_only() const override { return true; }

 private:
  void add_features(std::span<const LevelRef> levels, const Context& context) override {
    const std::vector<CodedPalette> palettes = tiles_.palettes(levels);
    levels_.resize(size() + levels.size());
    const auto index_level = [&](std::size_t index) {
      levels_[size() + index] = PhrasedLevel(coded_cells(*levels[index].level, palettes[index]));
    };
    parallel_for(context, levels.size(), index_level, "Finding features");
  }

  TileCodes tiles_;
  std::vector<PhrasedLevel> levels_;
};

double compute_zlib_size(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::vector<Bytef> compressed(size);
  const auto* bytes = reinterpret_cast<const Bytef*>(text.data());
  // With room for the bound and a valid level, zlib fails only for want of memory.
  if (compress2(compressed.data(), &size, bytes, text.size(), Z_BEST_COMPRESSION) != Z_OK)
    throw std::bad_alloc();
  return static_cast<double>(size);
}

class BernsNcdScorer : public Scorer {
 public:
  void score(LevelIdSpan rows, LevelIdSpan columns, std::span<double> out) const override {
    auto value = out.begin();
    for (const std::uint32_t a : rows) {
      for (const std::uint32_t b : columns) {
        *value++ =
            compute_compression_similarity(sizes_[a], sizes_[b], compute_zlib_size(texts_[a] + texts_[b]));
      }
    }
  }
  [[nodiscard]] bool is_symmetric() const override { return false; }
  [[nodiscard]] std::size_t get_block_side() const override { return 8; }

 private:
  void add_features(std::span<const LevelRef> levels, const Context& context) override {
    texts_.resize(size() + levels.size());
    sizes_.resize(texts_.size());
    const auto compress_level = [&](std::size_t index) {
      const Level& level = *levels[index].level;
      std::string& text = texts_[size() + index];
      for (const std::uint16_t cell : level.cells) text += level.symbols[cell];
      sizes_[size() + index] = compute_zlib_size(text);
    };
    parallel_for(context, levels.size(), compress_level, "Finding features");
  }

  std::vector<std::string> texts_;
  Numbers sizes_;
};

}  // namespace

std::unique_ptr<Scorer> make_ncd_scorer() { return std::make_unique<NcdScorer>(); }
std::unique_ptr<Scorer> make_berns_ncd_scorer() { return std::make_unique<BernsNcdScorer>(); }

}  // namespace levelscope
