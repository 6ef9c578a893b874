#pragma once

#include "levelscope/play/action_names.hpp"
#include "levelscope/play/game_model.hpp"

// Models of the user's: a simulator that we search, a solver that we ask, or a table of results. An Error
// that a callback throws makes that level `undecided`, with the obstacle kSolverErrorObstacle.

namespace levelscope {

using GameModelPtr = std::shared_ptr<const GameModel>;

inline constexpr const char* kSolverErrorObstacle = "solver error";
inline constexpr double kDefaultSolverTimeout = 60;
inline constexpr std::int64_t kDefaultSimulatorNodeLimit = 100'000;

/// Throws Error if the options already have one.
void set_external_model(PlayOptions& options, GameModelPtr model);

/// Creates a level's initial state. The state and its clones are used and destroyed on the calling thread.
/// Their actions come from `names`, and their estimates need not be lower bounds.
using StateFactory = std::function<std::unique_ptr<State>(const Level&, const Game&, ActionNames& names)>;
GameModelPtr create_simulator_model(std::string_view name, StateFactory create_state);

/// Returns the JSON text of a solver's reply, as docs/own-solver.md defines it. Called from many threads.
using ReplyFunction = std::function<std::string(const Level&, const Game&, const SolveRequest&)>;
GameModelPtr create_function_model(std::string_view name, ReplyFunction get_reply);

/// Starts a process for each thread that solves, and keeps it for the next level. Solving throws Error if the
/// program cannot be started.
GameModelPtr create_command_model(std::vector<std::string> arguments);

/// Throws an Error that names `name` and the row if the table is invalid. Solving throws Error if a row fits
/// levels of two sets.
GameModelPtr create_table_model(const Table& table, std::string_view name);

}  // namespace levelscope
