#include "levelscope/games/mario/world.hpp"

#include <bit>
#include <tuple>

#include "games/mario/simulator/physics.hpp"
#include "games/mario/simulator/snapshots.hpp"
#include "games/tile_maps.hpp"
#include "support/support.hpp"

namespace levelscope::mario {
namespace {

auto visible_state(const World& world) {
  std::vector<std::tuple<Kind, float, float>> bodies;
  for (const Body& body : world.bodies()) bodies.emplace_back(body.kind, body.x, body.y);
  const Player& player = world.player();
  return std::tuple(world.status(), world.tick(), world.coins(), world.bumps(), player.x, player.y,
                    player.mode, bodies);
}

TEST(World, CopiesAndSnapshotsContinueAsTheirSourceDoes) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const TileMap tile_map(test::random_obstacle_course(random));
    World world(tile_map, {.mode = Mode::fire});
    const World opening = world;
    Snapshots snapshots;
    Snapshots::Id id = snapshots.save(world);
    for (const Buttons buttons : test::random_buttons(random, 150)) {
      World copy = world;
      World restored = opening;
      snapshots.load(id, restored);
      for (World* each : {&world, &copy, &restored}) each->step(buttons);
      ASSERT_EQ(visible_state(copy), visible_state(world)) << "seed " << seed;
      ASSERT_EQ(visible_state(restored), visible_state(world)) << "seed " << seed;
      id = snapshots.save(restored, id);
    }
  }
}

TEST(World, KeepsEveryEnemyOfAFullScreen) {
  test::Rows rows(15, "M--ggggggggggggg");
  rows.emplace_back(16, 'X');
  const TileMap tile_map(rows);
  const World world(tile_map, {});
  EXPECT_EQ(world.bodies().size(), 15 * 13);

  Snapshots snapshots;
  World restored = world;
  restored.step(kRight);
  snapshots.load(snapshots.save(world), restored);
  EXPECT_EQ(visible_state(restored), visible_state(world));
}

TEST(World, DragOnSubnormalSpeedsEqualsTheFloatProduct) {
  for (std::uint32_t bits = 0; bits < (1U << 24U); bits += bits < 5000 ? 1 : 997) {
    const auto speed = std::bit_cast<float>(bits);
    ASSERT_EQ(compute_next_fall_speed(speed, kPlayerGravity, true), speed * kPlayerGravity.drag) << bits;
  }
}

TEST(World, RefusesRaggedRowsAndAbsurdLimits) {
  EXPECT_ERROR(TileMap(test::Rows{"--", "X"}), "equally long");
  EXPECT_ERROR(TileMap(test::Rows{}), "at least one cell");
  const TileMap tile_map(test::Rows{"--", "XX"});
  EXPECT_ERROR(World(tile_map, {.seconds = -1}), "time limit");
}

TEST(Buttons, ReadBackFromTheirTokens) {
  std::vector<Buttons> all(32);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Buttons>(i);
  EXPECT_EQ(parse_buttons(format_buttons(all)), all);
  EXPECT_EQ(to_token(kRight | kSpeed | kJump), ".R.SJ");
}

TEST(Buttons, AreReadAsPeopleSaveThem) {
  EXPECT_THAT(parse_buttons("\xEF\xBB\xBF.r.sj\r\n\r\n\tL....\r\n"),
              ::testing::ElementsAre(kRight | kSpeed | kJump, kLeft));
  EXPECT_ERROR(parse_buttons(".R...\n.R... R....", "run.txt"), "run.txt:2: step 3 is \"R....\"");
}

TEST(Run, CountsAnEventOnceWhereTheFrameworksLogRepeatsIt) {
  // The last tick before the timeout is a jump, and the timeout step logs it again.
  const TileMap tile_map(test::wall_of(1));
  std::vector<Buttons> buttons(get_last_tick(1) - 2, 0);
  buttons.insert(buttons.end(), 5, kJump);
  const mario::Run run = run_buttons(tile_map, {.seconds = 1}, buttons);
  EXPECT_EQ(run.status, Status::timeout);
  EXPECT_EQ(run.once.events.jumps, 1);
  EXPECT_EQ(run.logged.events.jumps, 2);
  EXPECT_EQ(run.buttons.size(), get_last_tick(1));
}

}  // namespace
}  // namespace levelscope::mario
