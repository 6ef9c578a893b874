#include "levelscope/similarity/perceptual.hpp"

#include <cmath>
#include <numeric>
#include <optional>

#include "levelscope/core/error.hpp"
#include "levelscope/similarity/level_images.hpp"
#include "levelscope/similarity/pair_batches.hpp"
#include "levelscope/stats/ranks.hpp"
#include "similarity/perceptual/perceptual_kernel.hpp"

namespace levelscope {
namespace {

using perceptual::kPanel;

/// Every level's point for one term.
class TermSpace {
 public:
  void add(const perceptual::TermPoint& point) {
    double square = 0;
    for (const auto [axis, value] : point) {
      square += static_cast<double>(value) * value;
      axes_ = std::max<std::size_t>(axes_, axis + 1);
    }
    coordinates_.insert(coordinates_.end(), point.begin(), point.end());
    ends_.push_back(coordinates_.size());
    squares_.push_back(square);
  }

  /// Adds `weight` times the distance of rows[r] to columns[c] to sums[r * kPanel + c]. `scratch` holds
  /// zeros, before and after.
  void add_distances(LevelIdSpan rows, LevelIdSpan columns, double weight, Numbers& scratch,
                     Numbers& sums) const {
    scratch.resize(std::max(scratch.size(), axes_ * kPanel));
    std::array<double, kPanel> squares{};
    for (std::size_t lane = 0; lane < columns.size(); ++lane) {
      squares[lane] = squares_[columns[lane]];
      for (const auto [axis, value] : get_point(columns[lane])) scratch[axis * kPanel + lane] = value;
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto own = get_point(rows[row]);
      if (axes_ == 1) {
        perceptual::add_panel_gaps(own.empty() ? 0 : own[0].value, scratch.data(), weight,
                                   &sums[row * kPanel]);
      } else {
        perceptual::add_panel_distances(own, squares_[rows[row]], {scratch.data(), squares.data()}, weight,
                                        &sums[row * kPanel]);
      }
    }
    for (std::size_t lane = 0; lane < columns.size(); ++lane) {
      for (const auto [axis, value] : get_point(columns[lane])) scratch[axis * kPanel + lane] = 0;
    }
  }

  /// The same bits for one row, in sums[c], without the cost of filling a panel.
  void add_row_distances(std::uint32_t row, LevelIdSpan columns, double weight,
                         std::vector<std::int64_t>& scratch, std::span<double> sums) const {
    scratch.resize(std::max(scratch.size(), axes_));
    for (const auto [axis, value] : get_point(row)) scratch[axis] = value;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      std::int64_t product = 0;
      for (const auto [axis, value] : get_point(columns[column])) product += scratch[axis] * value;
      const double square = squares_[row] + squares_[columns[column]] - static_cast<double>(2 * product);
      sums[column] += std::min(std::sqrt(square), perceptual::kUnit) * (weight / perceptual::kUnit);
    }
    for (const auto [axis, value] : get_point(row)) scratch[axis] = 0;
  }

  [[nodiscard]] std::span<const perceptual::Coordinate> get_point(std::uint32_t level) const {
    return {coordinates_.data() + ends_[level], coordinates_.data() + ends_[level + 1]};
  }

  /// The axes on which some level is not 0, ascending.
  [[nodiscard]] std::vector<std::uint32_t> list_used_axes() const {
    std::vector<bool> is_used(axes_);
    for (const perceptual::Coordinate& coordinate : coordinates_) is_used[coordinate.axis] = true;
    std::vector<std::uint32_t> axes;
    for (std::uint32_t axis = 0; axis < axes_; ++axis) {
      if (is_used[axis]) axes.push_back(axis);
    }
    return axes;
  }

 private:
  std::vector<perceptual::Coordinate> coordinates_;
  std::vector<std::size_t> ends_{0};
  Numbers squares_;
  std::size_t axes_ = 0;
};

/// The weights that apply, scaled to a sum of 1.
Numbers compute_term_shares(const PerceptualOptions& options) {
  const bool has_images = !options.images.empty();
  Numbers weights = has_images ? options.weights.images : options.weights.tiles;
  if (has_images && weights.empty()) {
    fail("the weights were fitted without images; leave out `images=`, or fit them again with it");
  }
  const std::size_t terms = has_images ? kPerceptualTerms.size() : kTileTermCount;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (weights.size() != terms || !std::isfinite(total) || total == 0 || std::ranges::min(weights) < 0) {
    fail("`perceptual` needs {} weights, none negative and not all 0", terms);
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

class PerceptualScorer : public Scorer {
 public:
  explicit PerceptualScorer(const PerceptualOptions& options)
      : weights_(compute_term_shares(options)), terms_(weights_.size()) {
    if (!options.images.empty()) images_.emplace(options.images);
  }

  void score(LevelIdSpan rows, LevelIdSpan columns, std::span<double> out) const override {
    compute_weighted_distances(rows, columns, weights_, out);
    for (double& value : out.first(rows.size() * columns.size())) value = std::max(1 - value, 0.0);
  }

  [[nodiscard]] bool reads_tiles_only() const override { return !images_; }

  [[nodiscard]] std::optional<TermPoints> make_term_points(LevelIdSpan levels) const override {
    // With more kinds of tile, dense points cost more than the index saves.
    constexpr std::size_t kMaxDimensions = 256;
    TermPoints points;
    std::vector<std::vector<std::uint32_t>> axes;
    std::size_t dimensions = 0;
    for (const TermSpace& term : terms_) {
      dimensions += axes.emplace_back(term.list_used_axes()).size();
      points.term_ends.push_back(dimensions);
    }
    if (dimensions > kMaxDimensions) return std::nullopt;
    points.coordinates.resize(levels.size() * dimensions);
    for (auto out = points.coordinates.begin(); const std::uint32_t level : levels) {
      for (std::size_t term = 0; term < terms_.size(); out += axes[term++].size()) {
        for (const auto [axis, value] : terms_[term].get_point(level)) {
          out[std::ranges::lower_bound(axes[term], axis) - axes[term].begin()] =
              static_cast<float>(weights_[term] * value / perceptual::kUnit);
        }
      }
    }
    return points;
  }

  [[nodiscard]] std::vector<Matrix> compute_distances(LevelIdSpan levels) const {
    std::vector<Matrix> matrices;
    for (std::size_t term = 0; term < terms_.size(); ++term) {
      Numbers only_this(terms_.size());
      only_this[term] = 1;
      matrices.push_back(Matrix::zeros(levels.size(), levels.size()));
      compute_weighted_distances(levels, levels, only_this, matrices.back().values);
    }
    return matrices;
  }

 private:
  void compute_weighted_distances(LevelIdSpan rows, LevelIdSpan columns, const Numbers& weights,
                                  std::span<double> out) const {
    if (rows.size() == 1) {
      std::vector<std::int64_t> point;
      std::ranges::fill(out.first(columns.size()), 0);
      for (std::size_t term = 0; term < terms_.size(); ++term)
        terms_[term].add_row_distances(rows.front(), columns, weights[term], point, out);
      return;
    }
    Numbers scratch;
    Numbers sums;
    for (std::size_t first = 0; first < columns.size(); first += kPanel) {
      const LevelIdSpan panel = columns.subspan(first, std::min(kPanel, columns.size() - first));
      sums.assign(rows.size() * kPanel, 0);
      for (std::size_t term = 0; term < terms_.size(); ++term) {
        if (weights[term] > 0) terms_[term].add_distances(rows, panel, weights[term], scratch, sums);
      }
      for (std::size_t row = 0; row < rows.size(); ++row) {
        std::copy_n(&sums[row * kPanel], panel.size(), &out[row * columns.size() + first]);
      }
    }
  }

  void add_features(std::span<const LevelRef> levels, const Context& context) override {
    const std::vector<CodedPalette> palettes = codes_.palettes(levels);
    const auto files = images_ ? images_->find(levels) : std::vector<std::filesystem::path>();
    const auto study = [&](std::size_t index) {
      auto points = perceptual::tile_points(*levels[index].level, palettes[index]);
      if (images_)
        std::ranges::move(perceptual::image_points(read_image(files[index])), back_inserter(points));
      return points;
    };
    study_then_merge(levels, context, study, [&](std::size_t, const auto& points) {
      for (std::size_t term = 0; term < terms_.size(); ++term) terms_[term].add(points[term]);
    });
  }

  Numbers weights_;
  std::vector<TermSpace> terms_;
  std::optional<ImageDirectory> images_;
  TileCodes codes_;
};

}  // namespace

std::unique_ptr<Scorer> make_perceptual_scorer(const PerceptualOptions& options) {
  return std::make_unique<PerceptualScorer>(options);
}

std::vector<Matrix> compute_perceptual_distances(std::span<const LevelRef> levels,
                                                 const std::filesystem::path& images,
                                                 const Context& context) {
  require_room_for_pairs(levels.size(), levels.size(), kPerceptualTerms.size() * sizeof(double));
  PerceptualScorer scorer({.images = images});
  return scorer.compute_distances(scorer.add(levels, context));
}

Table explain_difference(const LevelRef& a, const LevelRef& b, const PerceptualOptions& options) {
  const Numbers weights = compute_term_shares(options);
  Texts names;
  Texts meanings;
  Numbers distances;
  Numbers contributions;
  for (const Matrix& matrix : compute_perceptual_distances(std::array{a, b}, options.images)) {
    const std::size_t term = names.size();
    names.emplace_back(kPerceptualTerms[term].name);
    meanings.emplace_back(kPerceptualTerms[term].meaning);
    distances.push_back(matrix.at(0, 1));
    contributions.push_back(weights[term] * matrix.at(0, 1));
  }
  const std::vector<std::uint32_t> ascending = sort_rows(contributions);
  Table table;
  table.add("term", std::move(names));
  table.add("distance", std::move(distances));
  table.add("weight", weights);
  table.add("contribution", std::move(contributions));
  table.add("meaning", std::move(meanings));
  return table.select_rows({ascending.rbegin(), ascending.rend()});
}

}  // namespace levelscope
