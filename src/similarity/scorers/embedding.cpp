#include "levelscope/similarity/embedding.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/array.hpp"
#include "levelscope/io/level_names.hpp"
#include "levelscope/io/table_io.hpp"
#include "levelscope/similarity/kernels.hpp"

namespace levelscope {
namespace {

void append_unit_vector(std::span<const double> vector, const LevelRef& level, Numbers& out) {
  double largest = 0;  // Dividing by it first keeps the squares in range.
  for (const double value : vector) {
    if (!std::isfinite(value)) {
      fail("{}: its embedding has an empty or infinite value; give a number in every place",
           level.full_name());
    }
    largest = std::max(largest, std::abs(value));
  }
  if (largest == 0) {
    fail("{}: its embedding is all zeros, which has no cosine; give it a direction", level.full_name());
  }
  double squares = 0;
  for (const double value : vector) squares += (value / largest) * (value / largest);
  for (const double value : vector) out.push_back(value / largest / std::sqrt(squares));
}

/// The cosine of unit vectors is 1 - half their squared distance, which unlike a dot product is exactly 1 for
/// equal ones.
class CosineScorer : public Scorer {
 public:
  explicit CosineScorer(Embedder embedder) : embedder_(std::move(embedder)) {}

  void score(LevelIdSpan rows, LevelIdSpan columns, std::span<double> out) const override {
    using kernels::kDistancePanel;
    Numbers panel(units_.columns * kDistancePanel);
    std::array<double, kDistancePanel> squares{};
    for (std::size_t first = 0; first < columns.size(); first += kDistancePanel) {
      const std::size_t count = std::min(kDistancePanel, columns.size() - first);
      for (std::size_t column = 0; column < count; ++column) {
        for (std::size_t dimension = 0; dimension < units_.columns; ++dimension) {
          panel[dimension * kDistancePanel + column] = units_.at(columns[first + column], dimension);
        }
      }
      for (std::size_t row = 0; row < rows.size(); ++row) {
        kernels::squared_distances(units_.row(rows[row]), panel.data(), squares.data());
        for (std::size_t column = 0; column < count; ++column) {
          out[row * columns.size() + first + column] = std::max(1 - squares[column] / 2, -1.0);
        }
      }
    }
  }

 private:
  void add_features(std::span<const LevelRef> levels, const Context& context) override {
    const Matrix vectors = embedder_(levels, context);
    if (vectors.rows != levels.size()) {
      fail("there are {} for {}; give one for each", format_count(vectors.rows, "embedding"),
           format_count(levels.size(), "level"));
    }
    if (units_.rows > 0 && vectors.columns != units_.columns) {
      fail("embeddings of {} and of {} do not compare; use one model for all levels",
           format_count(units_.columns, "number"), vectors.columns);
    }
    units_.columns = vectors.columns;
    for (std::size_t row = 0; row < vectors.rows; ++row) {
      append_unit_vector(vectors.row(row), levels[row], units_.values);
    }
    units_.rows += vectors.rows;
  }

  Embedder embedder_;
  Matrix units_;
};

/// An embedder that copies the rows that `find_rows` gives for the levels.
Embedder rows_of(Matrix vectors, std::function<RowsOfLevels(std::span<const LevelRef>)> find_rows) {
  return [all = std::make_shared<const Matrix>(std::move(vectors)), find_rows = std::move(find_rows)](
             std::span<const LevelRef> levels, const Context&) {
    Matrix chosen{.rows = levels.size(), .columns = all->columns};
    const RowsOfLevels rows = find_rows(levels);
    for (std::size_t level = 0; level < levels.size(); ++level) {
      if (!rows[level])
        fail("{}: the embeddings have no row for this level; add one", levels[level].full_name());
      const std::span<const double> row = all->row(*rows[level]);
      chosen.values.insert(chosen.values.end(), row.begin(), row.end());
    }
    return chosen;
  };
}

Matrix list_vector_columns(const Table& table) {
  std::vector<const Numbers*> dimensions;
  for (const Column& column : table.columns()) {
    // A column without a name is the row index that pandas and R write.
    if (&column != table.find("level") && &column != table.find("set") && !column.name.empty())
      dimensions.push_back(&column.numbers());
  }
  if (dimensions.empty()) fail("the embeddings have no numbers; add a column for each dimension");
  Matrix vectors = Matrix::zeros(table.rows(), dimensions.size());
  for (std::size_t row = 0; row < vectors.rows; ++row) {
    for (std::size_t column = 0; column < vectors.columns; ++column) {
      vectors.at(row, column) = (*dimensions[column])[row];
    }
  }
  return vectors;
}

Matrix only_matrix(std::vector<NumberArray> arrays) {
  if (arrays.size() != 1 || arrays[0].shape.size() != 2) {
    fail("embeddings must be one array of two dimensions; save a row for each level");
  }
  return {arrays[0].shape[0], arrays[0].shape[1], std::move(arrays[0].values)};
}

}  // namespace

ScorerFactory make_cosine_scorer(Embedder embedder) {
  return [embedder = std::move(embedder)] { return std::make_unique<CosineScorer>(embedder); };
}

Embedder embed_by_name(const Table& table) {
  auto find_rows = [names = list_level_names(table)](std::span<const LevelRef> levels) {
    return find_own_rows_of_levels(names, levels);
  };
  return rows_of(list_vector_columns(table), std::move(find_rows));
}

Embedder embed_in_order(Matrix vectors, const Corpus& corpus, const Corpus& against) {
  if (vectors.rows != corpus.size() + against.size()) {
    fail("there are {} for {}; give a row for each level in the order of `measure`{}",
         format_count(vectors.rows, "embedding"), format_count(corpus.size() + against.size(), "level"),
         against.sets.empty() ? "" : ", then those of the levels that they are held against");
  }
  // Names need not be unique across both sides, so they serve only for copies of the levels.
  std::unordered_map<const Level*, std::size_t> by_address;
  std::unordered_map<std::string, std::size_t> by_name;
  std::size_t next = 0;
  for (const Corpus* part : {&corpus, &against}) {
    for (const LevelRef& level : part->levels()) {
      by_address.try_emplace(level.level, next);
      by_name.try_emplace(level.full_name(), next++);
    }
  }
  return rows_of(std::move(vectors), [by_address, by_name](std::span<const LevelRef> levels) {
    RowsOfLevels rows;
    for (const LevelRef& level : levels) {
      if (const auto same = by_address.find(level.level); same != by_address.end()) {
        rows.emplace_back(same->second);
      } else if (const auto copy = by_name.find(level.full_name()); copy != by_name.end()) {
        rows.emplace_back(copy->second);
      } else {
        fail("{}: the embeddings were given for other levels", level.full_name());
      }
    }
    return rows;
  });
}

Embedder read_vectors(const std::filesystem::path& file, const Corpus& corpus, const Corpus& against,
                      const Context& context) {
  const std::string file_extension = to_lower_case(file.extension().string());
  const bool is_array = file_extension == ".npy" || file_extension == ".npz";
  std::vector<NumberArray> arrays = is_array ? read_arrays(file) : std::vector<NumberArray>();
  const Table table = is_array ? Table() : read_table(file, context);
  try {
    return is_array ? embed_in_order(only_matrix(std::move(arrays)), corpus, against) : embed_by_name(table);
  } catch (const Error& error) {
    fail("{}: {}", file.string(), error.what());
  }
}

}  // namespace levelscope
