#include <algorithm>
#include <fstream>
#include <list>
#include <thread>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/subprocess.hpp"
#include "levelscope/system/temporary_directory.hpp"
#include "sweep/effects.hpp"
#include "sweep/runs.hpp"

namespace levelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kPollInterval{3};
constexpr int kMaxJobs = 256;

bool has_placeholder(const ExternalCommand& command, const std::string& name) {
  return std::ranges::any_of(
      command.arguments, [&](const std::string& argument) { return argument.contains("{" + name + "}"); });
}

/// One pass, so that braces in a value stay as they are, as do those around any other word.
std::string replace_placeholders(std::string_view argument,
                                 const std::vector<std::pair<std::string, std::string>>& values) {
  std::string filled;
  while (!argument.empty()) {
    const auto found =
        std::ranges::find_if(values, [&](const auto& entry) { return argument.starts_with(entry.first); });
    filled += found == values.end() ? argument.substr(0, 1) : found->second;
    argument.remove_prefix(found == values.end() ? 1 : found->first.size());
  }
  return filled;
}

/// Where most programs say what went wrong.
std::string read_last_line(const fs::path& file) {
  constexpr std::streamoff kMaxLength = 300;
  std::ifstream stream(file, std::ios::binary | std::ios::ate);
  stream.seekg(std::max<std::streamoff>(0, stream.tellg() - kMaxLength));
  const std::string tail(std::istreambuf_iterator<char>(stream), {});
  std::string line(split(trim(tail), '\n').back());
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
  return line;
}

void check_command(const ExternalCommand& command, const SweepGrid& grid) {
  if (command.arguments.empty()) fail("give the command to run");
  require_within("the timeout", command.timeout, 1e-3, 1e9);
  require_within("the number of jobs", command.jobs, 1, kMaxJobs);
  for (const SweepParameter& parameter : grid.parameters) {
    if (!has_placeholder(command, parameter.name)) {
      fail("the command never uses the parameter {0}; put {{{0}}} among its arguments", parameter.name);
    }
  }
}

class ExternalSweep {
 public:
  ExternalSweep(const ExternalCommand& command, const SweepGrid& grid, const Context& context)
      : command_(command),
        grid_(grid),
        context_(context),
        root_(grid.keep.empty() ? temporary_.path() : grid.keep) {}

  void execute(std::vector<SweepRun>& runs) const {
    Progress progress(context_, "sweeping", runs.size());
    std::list<Job> jobs;
    for (std::size_t started = 0; started < runs.size() || !jobs.empty();) {
      while (started < runs.size() && jobs.size() < command_.jobs) start(runs[started++], jobs);
      std::this_thread::sleep_for(kPollInterval);
      jobs.remove_if([&](Job& job) { return has_ended(job); });
      progress.update(started - jobs.size());
    }
  }

  /// Reads each run alone, so that a bad file costs only its own run.
  void read(std::vector<SweepRun>& runs) {
    const bool some_ran = std::ranges::any_of(runs, &SweepRun::is_ok);
    ReadOptions options = command_.read;
    if (options.games.empty()) options.games = find_shared_game(runs);
    for (SweepRun& run : runs) {
      if (!run.is_ok()) continue;
      try {
        run.set = merge_sets(read_levels({get_directory(run)}, options, {.threads = context_.threads}),
                             get_directory(run));
      } catch (const Error& error) {
        fail_run(run, grid_, "failed", strip_temporary_path(error.what()), context_);
      }
    }
    // Hours of runs should not be lost to a forgotten --game.
    if (some_ran && grid_.keep.empty() && std::ranges::none_of(runs, &SweepRun::is_ok)) {
      temporary_.keep();
      context_.log_message(format_text("what the runs wrote is left in {}", root_.string()));
    }
  }

 private:
  struct Job {
    SweepRun* run;
    std::unique_ptr<Subprocess> process;
  };

  [[nodiscard]] fs::path get_directory(const SweepRun& run) const { return fs::absolute(root_ / run.name); }
  [[nodiscard]] fs::path get_error_file(const SweepRun& run) const {
    return temporary_.path() / (run.name + ".errors");
  }
  /// The directory's name differs from one sweep to the next, and it is gone when the message is read.
  [[nodiscard]] std::string strip_temporary_path(std::string_view message) const {
    return replace_placeholders(message, {{temporary_.path().string() + "/", ""}});
  }

  void start(SweepRun& run, std::list<Job>& jobs) const {
    fs::create_directories(get_directory(run));
    std::vector<std::pair<std::string, std::string>> values{{"{seed}", std::to_string(run.seed)},
                                                            {"{out}", get_directory(run)}};
    for (std::size_t i = 0; i < run.values.size(); ++i)
      values.emplace_back("{" + grid_.parameters[i].name + "}", run.values[i]);
    std::vector<std::string> arguments;
    arguments.reserve(command_.arguments.size());
    for (const std::string& argument : command_.arguments)
      arguments.push_back(replace_placeholders(argument, values));
    const fs::path output = has_placeholder(command_, "out") ? "/dev/null" : get_directory(run) / "level.txt";
    try {
      jobs.push_back({&run, std::make_unique<Subprocess>(
                                arguments, SubprocessOptions{.output_file = output,
                                                             .error_file = get_error_file(run)})});
    } catch (const Error& error) {
      fail_run(run, grid_, "failed", error.what(), context_);
    }
  }

  bool has_ended(Job& job) const {
    const std::optional<Subprocess::ExitStatus> status = job.process->poll_exit_status();
    if (!status) {
      if (job.process->get_elapsed_seconds() < command_.timeout) return false;
      fail_run(*job.run, grid_, "timeout",
               format_text("killed at the timeout of {} s", format_number(command_.timeout)), context_);
    } else if (!*status) {
      const std::string last_line = strip_temporary_path(read_last_line(get_error_file(*job.run)));
      fail_run(*job.run, grid_, "failed",
               last_line.empty() ? status->error() : status->error() + ": " + last_line, context_);
    }
    return true;
  }

  /// Infers the game from all runs at once, since one run's few levels may fit several games.
  [[nodiscard]] std::vector<std::string> find_shared_game(const std::vector<SweepRun>& runs) const {
    Paths directories;
    for (const SweepRun& run : runs) {
      if (run.is_ok() && !fs::is_empty(get_directory(run))) directories.push_back(get_directory(run));
    }
    ReadOptions lenient = command_.read;
    lenient.skip_bad = true;
    try {
      const std::vector<GamePtr> games =
          list_games(read_levels(directories, lenient, {.threads = context_.threads}));
      if (games.size() != 1) return {};
      context_.log_message(format_text("reading the levels as {}", games.front()->name));
      return {games.front()->name};
    } catch (const Error&) {
      return {};  // Each run then gets its own message.
    }
  }

  /// A run may have written directories of levels.
  [[nodiscard]] LevelSet merge_sets(const Corpus& corpus, const fs::path& directory) const {
    if (corpus.size() == 0) fail("{}: no levels were written", directory.string());
    LevelSet all{.game = corpus.sets.front().game};
    for (const LevelRef& ref : corpus.levels()) {
      all.levels.push_back(translate(*ref.level, ref.game(), *all.game));
      if (corpus.sets.size() > 1) all.levels.back().name = ref.full_name();
    }
    for (const LevelSet& set : corpus.sets) {
      for (MalformedSample sample : set.malformed_samples) {
        if (corpus.sets.size() > 1) sample.name.insert(0, set.name + "/");
        sample.reason = strip_temporary_path(sample.reason);
        all.malformed_samples.push_back(std::move(sample));
      }
    }
    return all;
  }

  const ExternalCommand& command_;
  const SweepGrid& grid_;
  const Context& context_;
  TemporaryDirectory temporary_;
  fs::path root_;
};

}  // namespace

Sweep sweep(const ExternalCommand& command, const SweepGrid& grid, const SweepOptions& options,
            const Context& context) {
  check_command(command, grid);
  std::vector<SweepRun> runs = plan_runs(grid, context);
  std::vector<GamePtr> games = command.read.own_games;
  for (const std::string& name : command.read.games) {
    if (std::ranges::none_of(games, [&](const GamePtr& own) { return own->name == name; }))
      games.push_back(load_game(name));
  }
  check_sweep_options(options, grid.parameters, games.empty() ? list_builtin_games() : games);

  ExternalSweep runner(command, grid, context);
  runner.execute(runs);
  runner.read(runs);
  return finish_sweep(std::move(runs), grid, options, context);
}

}  // namespace levelscope
