#include "levelscope/render/render.hpp"

#include "support/support.hpp"

namespace levelscope {
namespace {

Color get_pixel(const Image& image, int x, int y) {
  const std::size_t first = 3 * (static_cast<std::size_t>(y) * image.width + x);
  return {image.rgb.at(first), image.rgb.at(first + 1), image.rgb.at(first + 2)};
}

TEST(Render, PlainTilesAreSquaresOfTheGamesColours) {
  const GamePtr game = get_builtin_game("zelda");
  const Level level = make_level_from_rows({"WFM", "PD?"});
  const Image image = render(level, *game, 8, TileStyle::plain);
  ASSERT_EQ(image.width, 24);
  ASSERT_EQ(image.height, 16);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x)
      ASSERT_EQ(get_pixel(image, x, y), game->get_color(level.at(x / 8, y / 8)));
  }
}

TEST(Render, AShapeStandsOnTheEmptyTilesColour) {
  const GamePtr game = get_builtin_game("maze");
  const Image image = render(make_level_from_rows({"C"}), *game);
  EXPECT_EQ(get_pixel(image, 0, 0), game->get_color("."));
  EXPECT_EQ(get_pixel(image, 8, 8), game->get_color("C"));
}

TEST(Render, DrawsTheRouteInBlueAndItsEndInRed) {
  const Corpus corpus = test::corpus_of({make_level_from_rows({"S...#.G"})}, "maze");
  const Image image = render(corpus);
  const Color on_route = get_pixel(image, 24, 8);
  const Color at_stop = get_pixel(image, 56, 8);
  EXPECT_GT(on_route.blue, on_route.red + 100);
  EXPECT_GT(at_stop.red, at_stop.blue + 100);
  EXPECT_EQ(get_pixel(image, 88, 8), get_builtin_game("maze")->get_color("."));
  EXPECT_EQ(render(corpus, {.route = false}).rgb, render(corpus.sets[0].levels[0], *corpus.sets[0].game).rgb);
}

TEST(Render, ARouteThatWrapsLeavesAtOneEdgeAndReturnsAtTheOther) {
  const GamePtr game = get_builtin_game("kid-icarus");
  const Image image = render(make_level_from_rows({"-----"}), *game, 16, TileStyle::plain,
                             {.route = {{0.5F, 0.5F}, {4.5F, 0.5F}}});
  EXPECT_EQ(get_pixel(image, 40, 8), game->get_color("-"));
  EXPECT_NE(get_pixel(image, 3, 8), game->get_color("-"));
  EXPECT_NE(get_pixel(image, 76, 8), game->get_color("-"));
}

TEST(Render, MarksBeyondTheLevelAreDrawnAtItsEdge) {
  const Overlay overlay{.route = {{-5, -5}, {9, 9}}, .stop = Point{0.5F, 40}, .defects = {{0, 0}}};
  for (const int tile_size : {1, 16}) {
    const Level level = make_level_from_rows({"."});
    EXPECT_NE(render(level, *get_builtin_game("maze"), tile_size, TileStyle::shapes, overlay).rgb,
              render(level, *get_builtin_game("maze"), tile_size).rgb);
  }
}

TEST(Render, ASheetIsTheSameOnAnyThreadsAndNotesItsLimit) {
  Random random(1);
  std::vector<Level> levels;
  for (int size = 1; size <= 7; ++size)
    levels.push_back(test::random_level(random, 4 * size, 9 - size, "....#SG"));
  const Corpus corpus = test::corpus_of(levels, "maze");
  std::string note;
  const Image one = render(corpus, {.limit = 5},
                           {.threads = 1, .on_log_message = [&](std::string_view text) { note = text; }});
  EXPECT_EQ(one.rgb, render(corpus, {.limit = 5}, {.threads = 3}).rgb);
  EXPECT_THAT(note, ::testing::HasSubstr("5 of 7 levels"));
}

TEST(Render, RefusesSizesPastItsLimits) {
  const Level level = make_level_from_rows(std::vector<std::string>(100, std::string(100, '.')));
  EXPECT_ERROR(render(level, *get_builtin_game("maze"), 0), "from 1 to 256 pixels");
  EXPECT_ERROR(render(level, *get_builtin_game("maze"), 256), "draw smaller tiles or fewer levels");
  EXPECT_ERROR(encode_png({.width = 2, .height = 2}), "cannot have 0 bytes");
}

}  // namespace
}  // namespace levelscope
