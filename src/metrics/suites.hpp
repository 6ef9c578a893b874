#pragma once

#include <vector>

#include "levelscope/metrics/registry.hpp"

// The registry's entries, each list beside the code that computes it.
namespace levelscope {

std::vector<Metric> list_tile_metrics();
std::vector<Metric> list_terrain_metrics();
std::vector<Metric> list_schaa_metrics();
std::vector<Metric> list_withington_structural_metrics();

std::vector<Metric> list_withington_run_metrics();
std::vector<Metric> list_agent_metrics();
std::vector<Metric> list_player_metrics();
std::vector<Metric> list_movement_metrics();
/// The defects of this game, among them those that its file declares.
std::vector<Metric> list_defect_metrics(const Game& game);

/// That the game's model is the one of this type.
Requirements require_simulator(const std::string& type);

}  // namespace levelscope
