#include "binding.hpp"
#include "levelscope/games/mario/run.hpp"
#include "levelscope/games/play.hpp"

namespace levelscope::python {
namespace {

/// A world with a share in the tile map that it points to.
struct Simulation {
  std::shared_ptr<const mario::TileMap> tile_map;
  mario::World world;
};

void open_simulation(Simulation* simulation, const Level& level, const Game& game, const nb::dict& keywords) {
  PlayOptions options;
  Call(keywords).read(list_replay_parameters(options));
  const auto tile_map = std::make_shared<const mario::TileMap>(mario::make_tile_map(level, game));
  new (simulation) Simulation{tile_map, mario::World(*tile_map, mario::make_rules(level, options))};
}

nb::tuple list_player_fields(const Simulation& simulation) {
  const mario::Player& player = simulation.world.player();
  return nb::make_tuple(player.x, player.y, player.vx, player.vy, to_str(get_name(player.mode)),
                        int{player.facing}, player.grounded, player.jump_ready, int{player.boost});
}

nb::list list_body_fields(const Simulation& simulation) {
  // In the order of mario::Kind.
  constexpr const char* kNames[] = {"goomba",      "winged_goomba",
                                    "red_koopa",   "winged_red_koopa",
                                    "green_koopa", "winged_green_koopa",
                                    "spiky",       "winged_spiky",
                                    "bullet",      "plant",
                                    "mushroom",    "fire_flower",
                                    "shell",       "life_mushroom",
                                    "fireball"};
  constexpr auto kFirst = static_cast<std::size_t>(mario::Kind::goomba);
  static_assert(std::size(kNames) == static_cast<std::size_t>(mario::Kind::fireball) - kFirst + 1);
  nb::list bodies;
  for (const mario::Body& body : simulation.world.bodies()) {
    bodies.append(nb::make_tuple(kNames[static_cast<std::size_t>(body.kind) - kFirst], body.x, body.y,
                                 int{body.facing}));
  }
  return bodies;
}

nb::list list_event_names(const Simulation& simulation) {
  nb::list events;
  for (const mario::Event& event : simulation.world.events()) events.append(to_str(get_name(event.type)));
  return events;
}

void bind_simulator(nb::module_& module) {
  nb::class_<Simulation>(module, "World")
      .def("__init__", open_simulation)
      .def("copy", [](const Simulation& self) { return self; })
      .def("step",
           [](Simulation& self, mario::Buttons buttons, int steps) {
             int made = 0;
             for (; made < steps && self.world.running(); ++made) self.world.step(buttons);
             return made;
           })
      .def("status", [](const Simulation& self) { return to_str(get_name(self.world.status())); })
      .def("counters",
           [](const Simulation& self) {
             return nb::make_tuple(self.world.tick(), self.world.remaining_ms(), self.world.coins());
           })
      .def("player", list_player_fields)
      .def("bodies", list_body_fields)
      .def("events", list_event_names)
      .def("finish_x", [](const Simulation& self) { return self.tile_map->finish_column() * mario::kCell; })
      .def("is_solid", [](const Simulation& self, int column, int row) {
        return has(self.world.tile(column, row), mario::kStopsPlain);
      });
  module.def("parse_buttons", [](const std::string& text, const std::string& source) {
    return mario::parse_buttons(text, source);
  });
  module.def("format_buttons",
             [](const std::vector<mario::Buttons>& buttons) { return mario::format_buttons(buttons); });
}

const Submodule kSimulator("simulator", bind_simulator);

}  // namespace
}  // namespace levelscope::python
