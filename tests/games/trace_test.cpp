// The simulator against the framework itself: every field of every step, bit for bit.

#include <bit>

#include "games/traces.hpp"
#include "levelscope/core/text.hpp"
#include "support/support.hpp"

namespace levelscope::mario {
namespace {

std::string hex_bits(float value) { return format_text("{:08x}", std::bit_cast<std::uint32_t>(value)); }

std::string step_line(std::size_t step, Buttons buttons, const World& world) {
  const Player& player = world.player();
  std::string line = format_text(
      "{} {} {} {} {} {} {} {} {:d} {} {} E {}", step, to_token(buttons), get_name(world.status()),
      world.tick(), hex_bits(player.x), hex_bits(player.y), hex_bits(player.vx), hex_bits(player.vy),
      player.grounded, get_name(player.mode), world.coins(), world.events().size());
  for (const Event& event : world.events())
    line += format_text(" {} {}", get_name(event.type), event.parameter);
  line += format_text(" B {}", world.bodies().size());
  for (const Body& body : world.bodies()) {
    line += format_text(" {} {} {}", static_cast<int>(body.kind), hex_bits(body.x), hex_bits(body.y));
  }
  return line;
}

std::string end_line(const Run& run) {
  const EventCounts& events = run.logged.events;
  // Java has one NaN; the sign of ours depends on the processor.
  return format_text(
      "end status {} completion {} jumps {} max_air {} kills {} stomp_kills {} fire_kills {} shell_kills {} "
      "fall_kills {} remaining_ms {} lives {}",
      get_name(run.status), std::isnan(run.completion) ? "7fc00000" : hex_bits(run.completion), events.jumps,
      run.max_air_ticks, events.enemy_deaths(), events.stomp_kills, events.fire_kills, events.shell_kills,
      events.fall_kills, run.remaining_ms, run.lives);
}

void expect_same_run(const test::Trace& trace, const TileMap& tile_map) {
  World world(tile_map, trace.rules);
  ASSERT_EQ(step_line(0, 0, world), trace.steps.front());
  for (std::size_t step = 1; step < trace.steps.size(); ++step) {
    world.step(trace.buttons[step - 1]);
    ASSERT_EQ(step_line(step, trace.buttons[step - 1], world), trace.steps[step]);
  }
  EXPECT_EQ(end_line(run_buttons(tile_map, trace.rules, trace.buttons)), trace.end);
}

void expect_same_runs(const std::filesystem::path& traces, std::size_t count,
                      const std::filesystem::path& levels) {
  const std::vector<std::filesystem::path> files = test::files_in(traces);
  EXPECT_EQ(files.size(), count);
  for (const std::filesystem::path& file : files) {
    SCOPED_TRACE(file.filename().string());
    const test::Trace trace = test::read_trace(file);
    expect_same_run(trace, test::read_stage(levels / trace.level));
  }
}

TEST(Traces, EachMechanicMatchesTheFramework) {
  expect_same_runs(test::source_path("tests/games/traces/mechanics"), 145, test::source_path("tests/games"));
}

TEST(Traces, PlayOnTheCorpusMatchesTheFramework) {
  REQUIRE_SHARED_DATA();
  expect_same_runs(test::shared_path("mario/traces/play"), 287, test::shared_path("data/mario-ai-framework"));
}

}  // namespace
}  // namespace levelscope::mario
