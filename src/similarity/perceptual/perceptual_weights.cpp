#include <algorithm>
#include <cmath>

#include "levelscope/core/file_error.hpp"
#include "levelscope/io/table_io.hpp"
#include "levelscope/similarity/perceptual.hpp"

namespace levelscope {
namespace {

/// Raise it whenever a term changes its meaning, since old weights would then give other results.
constexpr double kWeightsFormat = 1;

Texts list_perceptual_term_names() {
  Texts names;
  for (const PerceptualTerm& term : kPerceptualTerms) names.emplace_back(term.name);
  return names;
}

/// The first `count` terms' weights, or nothing if the column is empty.
Numbers weights_in_column(const Table& table, std::string_view name, std::size_t count) {
  const Numbers& cells = table.column(name).numbers();
  if (std::ranges::all_of(cells, is_missing)) return {};
  const Texts terms = list_perceptual_term_names();
  Numbers weights(count, kMissing);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string term = table.column("term").text(row);
    const std::size_t index = std::ranges::find(terms, term) - terms.begin();
    if (index == terms.size()) fail_unknown("term", term, terms);
    if (index >= count) continue;
    if (!is_missing(weights[index])) fail("the term {} has two rows; keep one", term);
    weights[index] = cells[row];
  }
  for (std::size_t index = 0; index < count; ++index) {
    if (!std::isfinite(weights[index]) || weights[index] < 0) {
      fail("the term {} needs a weight of 0 or more in the column '{}'", terms[index], name);
    }
  }
  return weights;
}

}  // namespace

// docs/perceptual.md has the command that fits these, and tests/cli/test_perceptual.py repeats it.
const PerceptualWeights& get_default_perceptual_weights() {
  static const PerceptualWeights kWeights{
      .tiles = {0.1262, 0.1277, 0.1400, 0.0623, 0.1133, 0.1340, 0.2012, 0.0953},
      .images = {0.0422, 0.0827, 0.1046, 0.0497, 0.0626, 0.0546, 0.1538, 0.0802, 0.1333, 0.0640, 0.1722}};
  return kWeights;
}

Table make_weights_table(const PerceptualWeights& weights) {
  const auto padded = [](Numbers values) {
    values.resize(kPerceptualTerms.size(), kMissing);
    return values;
  };
  Table table;
  table.add("term", list_perceptual_term_names());
  table.add("tiles", padded(weights.tiles));
  table.add("images", padded(weights.images));
  table.add("format", Numbers(kPerceptualTerms.size(), kWeightsFormat));
  return table;
}

PerceptualWeights make_weights_from_table(const Table& table) {
  if (table.find("term") == nullptr || table.find("format") == nullptr) {
    fail(
        "these are not weights, which have the columns term, tiles, images and format; "
        "`study fit` makes them");
  }
  for (const double format : table.column("format").numbers()) {
    if (format != kWeightsFormat) {
      fail("the weights have format {}, and this version reads format {}; fit them again", format,
           kWeightsFormat);
    }
  }
  return {weights_in_column(table, "tiles", kTileTermCount),
          weights_in_column(table, "images", kPerceptualTerms.size())};
}

PerceptualWeights read_weights(const std::filesystem::path& file) {
  const Table table = read_table(file);
  return prefix_errors_with_file(file.string(), [&] { return make_weights_from_table(table); });
}

}  // namespace levelscope
