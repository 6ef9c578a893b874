
#include "evaluation_arguments.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::cli {
namespace {

struct PairsCommand {
  std::filesystem::path input;
  std::filesystem::path output;
  PairOptions options;
  CommonOptions common;

  [[nodiscard]] PairRanking rank(const Table& table, const Context& context) const {
    try {
      return rank_pairs(table, options, context);
    } catch (const Error& error) {
      fail("{}: {}", input.string(), error.what());
    }
  }

  [[nodiscard]] int run() const {
    Outputs outputs(input);
    DocumentOutput result(outputs, output, true);
    const Context context = common.context();
    const PairRanking ranking = rank(read_table(input == "-" ? "/dev/stdin" : input, context), context);
    if (ranking.pairs.empty()) {
      fail("{}: a pair needs two columns of numbers that vary, and the table has {}; add metrics or levels",
           input.string(), ranking.metrics.empty() ? "none" : "only " + ranking.metrics.front());
    }
    context.log_message(format_text("ranked {} of {} {}", format_count(ranking.pairs.size(), "pair"),
                                    format_count(ranking.metrics.size(), "metric"),
                                    ranking.fitness ? format_text("with {} as the fitness", *ranking.fitness)
                                                    : "on MC and AMC alone, without a fitness column"));
    result.write_table(ranking.table());
    return 0;
  }
};

void define_pairs(Command& command) {
  const auto self = std::make_shared<PairsCommand>();
  command.option("TABLE", self->input, "A table from `measure`, or any table of numbers; - is standard input")
      .required();
  command.option("-o,--output", self->output, kDocumentOutputHelp).value_name("FILE");
  add_pair_options(command, self->options);
  self->common.add_to(command);
  command.examples(
      {"levelscope pairs metrics.csv", "levelscope measure levels/ | levelscope pairs -",
       "levelscope pairs ratings.csv --fitness fun -o pairs.csv",
       "levelscope pairs metrics.csv --grid robust --cell-fitness best --dependence information"});
  command.on_run([self] { return self->run(); });
}

const Registration kPairs("pairs", "Rank the metric pairs by how well they show the expressive range",
                          define_pairs);

}  // namespace
}  // namespace levelscope::cli
