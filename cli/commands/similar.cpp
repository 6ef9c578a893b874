#include "levelscope/similarity/similar.hpp"

#include <limits>

#include "common.hpp"
#include "input.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/array.hpp"
#include "levelscope/similarity/gameplay.hpp"
#include "similarity_options.hpp"

namespace levelscope::cli {
namespace {

struct SimilarCommand {
  Paths paths;
  Paths against;
  std::optional<int> top;
  std::filesystem::path output;
  SimilarityArguments similarity;
  ReadOptions read;
  PlayOptions play_options;
  CommonOptions common;

  [[nodiscard]] Outputs outputs() const { return Outputs(paths, against, similarity.inputs()); }

  [[nodiscard]] SimilarityOptions make_metric(const Corpus& corpus, const Corpus& others,
                                              const Context& context) const {
    SimilarityOptions metric = similarity.options(corpus, others, context);
    attach_play_options({&metric, 1}, play_options);
    return metric;
  }

  void write_matrix(const Context& context) const {
    if (top) fail("a .npy file holds the whole matrix; with --top, write CSV or JSON");
    auto file = outputs().file(output, {".npy"});
    const auto [corpus, others] = read_with_reference(paths, against, read, context);
    const Matrix matrix =
        compute_similarity_matrix(corpus, others, make_metric(corpus, others, context), context);
    file->write(make_npy_header({.kind = 'f', .size = sizeof(double)}, {matrix.rows, matrix.columns}));
    file->write({reinterpret_cast<const char*>(matrix.values.data()), matrix.values.size() * sizeof(double)});
    file->commit();
  }

  void write_pairs(const Context& context) const {
    TableOutput table = outputs().main_table(output);
    const auto [corpus, others] = read_with_reference(paths, against, read, context);
    stream_similar(corpus, others, {make_metric(corpus, others, context), top}, context,
                   [&](const Table& pairs) { table.write(pairs); });
    table.finish();
  }

  [[nodiscard]] int run() const {
    similarity.check();
    if (to_lower_case(output.extension().string()) == ".npy") {
      write_matrix(common.context());
    } else {
      write_pairs(common.context());
    }
    return 0;
  }
};

void define_similar(Command& command) {
  const auto self = std::make_shared<SimilarCommand>();
  command.option("PATH", self->paths, "Level files, or directories of them").required();
  command.option("--against", self->against, "Compare with these levels, not with each other")
      .value_name("PATH");
  self->similarity.add_to(command);
  command.option("--top", self->top, "Only each level's K nearest others")
      .value_name("K")
      .range(1, std::numeric_limits<int>::max());
  command
      .option("-o,--output", self->output,
              "Write the pairs here: CSV, JSON if the name ends in .json, or the matrix if in .npy")
      .value_name("FILE");
  add_read_options(command, self->read);
  add_play_options(command, self->play_options);
  self->common.add_to(command);
  command.examples({"levelscope similar levels/ --metric hamming --top 5",
                    "levelscope similar generated/ --against originals/ --metric tile_patterns_3x3 --top 1",
                    "levelscope similar levels/ --metric ncd -o matrix.npy",
                    "levelscope similar levels/ --metric embedding --embeddings vectors.csv"});
  command.on_run([self] { return self->run(); });
}

const Registration kSimilar("similar", "Write how similar each pair of levels is, or each level's nearest",
                            define_similar);

}  // namespace
}  // namespace levelscope::cli
