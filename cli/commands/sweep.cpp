#include "levelscope/sweep/sweep.hpp"

#include "evaluation_arguments.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/report/sweep_page.hpp"
#include "levelscope/system/atomic_directory.hpp"

namespace levelscope::cli {
namespace {

struct SweepCommand {
  std::string kind;
  std::vector<std::string> parameters;
  std::vector<std::string> targets;
  SweepGrid grid;
  SweepOptions options;

  GeneratorConfig config{.output = {.count = 20}};
  std::string game;
  std::filesystem::path model;
  ExternalCommand external;
  Paths paths;  ///< The levels to train on, or to join.
  std::filesystem::path parameter_table;
  ReadOptions read;

  std::filesystem::path output;
  std::filesystem::path tables;
  std::filesystem::path page;
  PlayOptions play_options;
  CommonOptions common;

  [[nodiscard]] Sweep compute(const Context& context) {
    for (const std::string& text : parameters) grid.parameters.push_back(parse_sweep_parameter(text));
    for (const std::string& text : targets) {
      // Commas separate targets, unless they separate the bands of one.
      for (const std::string_view part :
           text.contains(':') ? std::vector<std::string_view>{text} : split(text, ','))
        options.targets.push_back(parse_sweep_target(part));
    }
    options.measure.play = config.output.play = play_options;
    if (kind == "join") {
      const Table table = parameter_table.empty() ? Table() : read_table(parameter_table, context);
      return sweep(read_levels(paths, read, context), table, options, context);
    }
    if (kind == "command") {
      external.read = read;
      return sweep(external, grid, options, context);
    }
    config.generator = kind;
    if (!game.empty()) config.game = load_game(game);
    if (!paths.empty()) config.training = read_levels(paths, read, context);
    if (!model.empty()) config.model = GanModel::load(model);
    return sweep(config, grid, options, context);
  }

  [[nodiscard]] int run() {
    Outputs outputs(paths, parameter_table, model);
    DocumentOutput effects(outputs, output, true);
    auto page_file = outputs.page(page);
    if (!tables.empty()) {
      require_writable_directory(tables);
      for (const auto& [name, table] : Sweep().tables()) outputs.claim(tables / (name + ".csv"));
      if (read.skip_bad) outputs.claim(tables / "malformed.csv");
      for (const char* name : {"accuracy.csv", "confusion.csv"}) {
        if (!targets.empty()) outputs.claim(tables / name);
      }
    }

    const Context context = common.context();
    const Sweep result = compute(context);
    if (!tables.empty()) {
      std::filesystem::create_directories(tables);
      for (const auto& [name, table] : result.tables()) write_table(*table, tables / (name + ".csv"));
    }
    if (page_file) write_whole(*page_file, make_sweep_page(result, context));
    effects.write_table(result.effects);
    return result.failed_runs > 0 ? 1 : 0;
  }

  void add_grid(Command& command) {
    command
        .option("--param", parameters, "A parameter and its values; may be repeated, for every combination")
        .value_name("NAME=A,B,C")
        .required();
    command.option("--seeds", grid.seeds, "Runs of each combination, with seeds that count up from --seed");
    command.option("--keep", grid.keep, "Keep each run's levels in a directory of this one")
        .value_name("DIR");
  }

  void add_generation(Command& command) {
    add_grid(command);
    command.option("-n,--count", config.output.count, "Levels in each run");
    command.flag("--playable", config.output.playable, "Keep only levels that the agent has won");
    command.option("--patience", config.output.max_consecutive_rejections,
                   "With --playable: a run fails after this many losses in a row");
  }

  void add_analysis(Command& command) {
    command
        .option("--metrics", options.measure.metrics,
                "Metrics and suites; by default all that the game supports")
        .value_name("LIST")
        .comma_separated();
    command
        .option("--target", targets,
                "What a metric was meant to be: a number, or a parameter's name, perhaps with bands as in "
                "`control`")
        .value_name("METRIC=VALUE");
    command.option("-x,--x", options.x, "The range's first axis; by default the metric that is moved most")
        .value_name("METRIC");
    command.option("-y,--y", options.y, "Its second axis").value_name("METRIC");
    command.option("-o,--output", output, kDocumentOutputHelp).value_name("FILE");
    command
        .option("--tables", tables, "Write every table here: effects, levels, values, ranges, nearness, runs")
        .value_name("DIR");
    command.option("--page", page, "Write an HTML page with charts").value_name("FILE");
    add_play_options(command, play_options);
    common.add_to(command);
  }
};

struct SweepKind {
  const char* name;
  const char* summary;
  const char* example;
  void (*add_options)(Command&, SweepCommand&);
};

const SweepKind kSweepKinds[] = {
    {"ga", "Sweep the genetic algorithm; its parameters are the options of `generate ga`",
     "levelscope sweep ga --param entropy=0,0.3,0.6 --param enemy-sparseness=0,0.5 --page sweep.html",
     [](Command& command, SweepCommand& self) {
       self.add_generation(command);
       command.option("--game", self.game, "A built-in game or a game file, to write in").value_name("GAME");
     }},
    {"markov", "Sweep the Markov chain",
     "levelscope sweep markov --train levels/ --param order=1,2,4 --seeds 3",
     [](Command& command, SweepCommand& self) {
       self.add_generation(command);
       command.option("--train", self.paths, "Levels to learn from").value_name("PATH").many().required();
       command.option("--to", self.game, "Another alphabet of their game, to write in").value_name("GAME");
       add_read_options(command, self.read);
     }},
    {"gan", "Sweep the GAN, which is steered towards the targets",
     "levelscope sweep gan --model mario.safetensors --param count=2,6,12 --target schaa.enemy_count=count",
     [](Command& command, SweepCommand& self) {
       self.add_generation(command);
       command.option("--model", self.model, "A model from `train gan`").value_name("FILE").required();
       command.option("--game", self.game, "Another alphabet of the model's game, to write in")
           .value_name("GAME");
     }},
    {"command", "Sweep any program that writes levels; the exit status is 1 if some runs failed",
     "levelscope sweep command --param gaps=0,5,10 --seeds 3 -- python make.py --gaps {gaps} --seed {seed} "
     "-o {out}",
     [](Command& command, SweepCommand& self) {
       command
           .option("COMMAND", self.external.arguments,
                   "After --, the program and its arguments, which no shell sees. {NAME} becomes a "
                   "parameter's value, {seed} the seed and {out} a directory for the levels; without {out}, "
                   "they are read from standard output")
           .required();
       self.add_grid(command);
       command.option("--timeout", self.external.timeout, "Seconds after which a run is killed")
           .value_name("S");
       command.option("--jobs", self.external.jobs, "Runs at a time");
       add_read_options(command, self.read);
     }},
    {"join", "Join a table of parameters or prompts to levels that exist",
     "levelscope sweep join levels/ --table prompts.csv --page prompts.html",
     [](Command& command, SweepCommand& self) {
       command.option("PATH", self.paths, "Level files, or directories of them").required();
       command
           .option("--table", self.parameter_table,
                   "A column `level`, `file` or `set`, and one for each parameter; by default the parameters "
                   "are the fields of the levels' records")
           .value_name("FILE");
       add_read_options(command, self.read);
     }},
};

void define_sweep(Command& parent) {
  std::vector<std::string> examples;
  for (const SweepKind& kind : kSweepKinds) {
    Command command = parent.subcommand(kind.name, kind.summary);
    const auto self = std::make_shared<SweepCommand>();
    self->kind = kind.name;
    kind.add_options(command, *self);
    self->add_analysis(command);
    command.examples({kind.example});
    command.on_run([self] { return self->run(); });
    examples.emplace_back(kind.example);
  }
  parent.examples(examples);
}

const Registration kSweep("sweep", "Show how a generator's parameters move each metric", define_sweep);

}  // namespace
}  // namespace levelscope::cli
