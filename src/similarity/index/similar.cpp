#include "levelscope/similarity/similar.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "levelscope/core/error.hpp"

namespace levelscope {
namespace {

/// What a row of the table takes in memory: two names and a number.
constexpr std::size_t kPairRowBytes = 2 * (sizeof(std::string) + 32) + sizeof(double);

std::size_t column_count(const Corpus& corpus, const Corpus& against) {
  return against.sets.empty() ? corpus.size() : against.size();
}

/// A scorer with the features of both sides.
struct ScoredSides {
  ScoredSides(const Corpus& corpus, const Corpus& against, const SimilarityOptions& options,
              const Context& context)
      : scorer(make_scorer(options)) {
    std::vector<LevelRef> levels = corpus.levels();
    std::ranges::copy(against.levels(), std::back_inserter(levels));
    rows = scorer->add(levels, context);
    columns.assign(rows.begin() + (against.sets.empty() ? 0 : corpus.size()), rows.end());
    rows.resize(corpus.size());
  }

  std::unique_ptr<Scorer> scorer;
  LevelIds rows;
  LevelIds columns;
};

/// Collects pairs and hands them on as tables of bounded length.
class PairBatches {
 public:
  PairBatches(const Corpus& rows, const Corpus& columns, const std::function<void(const Table&)>& use)
      : row_names_(list_names(rows)), column_names_(list_names(columns)), use_(use) {}

  void add(std::size_t row, std::size_t column, double similarity) {
    if (values_.size() == kBatchRows) flush();
    a_.push_back(row_names_[row]);
    b_.push_back(column_names_[column]);
    values_.push_back(similarity);
  }

  void flush() {
    Table batch;
    batch.add("a", std::exchange(a_, {}));
    batch.add("b", std::exchange(b_, {}));
    batch.add("similarity", std::exchange(values_, {}));
    use_(batch);
  }

 private:
  static constexpr std::size_t kBatchRows = 8192;

  static Texts list_names(const Corpus& corpus) {
    Texts names;
    for (const LevelRef& level : corpus.levels()) names.push_back(level.full_name());
    return names;
  }

  Texts row_names_;
  Texts column_names_;
  const std::function<void(const Table&)>& use_;
  Texts a_;
  Texts b_;
  Numbers values_;
};

}  // namespace

Matrix compute_similarity_matrix(const Corpus& corpus, const Corpus& against,
                                 const SimilarityOptions& options, const Context& context) {
  require_room_for_pairs(corpus.size(), column_count(corpus, against));
  const ScoredSides sides(corpus, against, options, context);
  return score_matrix(*sides.scorer, sides.rows, sides.columns, context);
}

void stream_similar(const Corpus& corpus, const Corpus& against, const SimilarOptions& options,
                    const Context& context, const std::function<void(const Table&)>& use) {
  if (options.top == 0U) fail("`top=` must be 1 or more");
  PairBatches batches(corpus, against.sets.empty() ? corpus : against, use);
  if (options.top) {
    const ScoredSides sides(corpus, against, options.similarity, context);
    const auto nearest =
        find_nearest_neighbours(*sides.scorer, sides.rows, sides.columns, *options.top, context);
    for (std::size_t row = 0; row < nearest.size(); ++row) {
      for (const Neighbour& other : nearest[row]) batches.add(row, other.index, other.similarity);
    }
  } else {
    const Matrix matrix = compute_similarity_matrix(corpus, against, options.similarity, context);
    Progress progress(context, "Listing pairs", matrix.rows);
    for (std::size_t row = 0; row < matrix.rows; ++row) {
      for (std::size_t column = 0; column < matrix.columns; ++column) {
        batches.add(row, column, matrix.at(row, column));
      }
      progress.update(row + 1);
    }
  }
  batches.flush();
}

Table similar(const Corpus& corpus, const Corpus& against, const SimilarOptions& options,
              const Context& context) {
  const std::size_t others = column_count(corpus, against);
  require_room_for_pairs(corpus.size(), std::min(options.top.value_or(others), others), kPairRowBytes);
  Table table;
  stream_similar(corpus, against, options, context, [&](const Table& batch) { table.append(batch); });
  return table;
}

double similarity(const Level& a, const Level& b, const GamePtr& game, const SimilarityOptions& options) {
  const LevelSet set{.name = "levels", .game = game};
  const std::unique_ptr<Scorer> scorer = make_scorer(options);
  const LevelIds ids = scorer->add(std::array{LevelRef{&set, &a}, LevelRef{&set, &b}}, {.threads = 1});
  double value = 0;
  scorer->score({&ids[0], 1}, {&ids[1], 1}, {&value, 1});
  return value;
}

}  // namespace levelscope
