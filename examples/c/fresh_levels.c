/* A game that deals only levels that can be won and are unlike the last few. */
#include <levelscope/levelscope.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kWidth = 60, kHeight = 14, kLevelsWanted = 5, kRemembered = 3, kMostTries = 200 };
static const double kTooAlike = 0.9;

static void require(int32_t status, const LevelscopeText* error) {
  if (status == LEVELSCOPE_OK) return;
  fprintf(stderr, "levelscope: %s\n", error->text);
  exit(EXIT_FAILURE);
}

static int below(uint32_t* state, int count) {
  *state = *state * 1664525U + 1013904223U;
  return (int)((*state >> 16) % (uint32_t)count);
}

/* Stretches of ground at random heights, some behind a gap or a wall that no jump clears. */
static void generate(uint32_t* state, uint8_t cells[kHeight][kWidth]) {
  memset(cells, '-', sizeof(uint8_t[kHeight][kWidth]));
  int ground = 2;
  for (int column = 0; column < kWidth; ++column) {
    if (column % 6 == 0 && column > 0) ground = column < kWidth - 6 ? below(state, 7) : 2;
    for (int row = kHeight - ground; row < kHeight; ++row) cells[row][column] = 'X';
    if (ground > 0 && column > 6 && below(state, 15) == 0) cells[kHeight - ground - 1][column] = 'g';
  }
}

int main(void) {
  LevelscopeText error;
  LevelscopeGame* game = NULL;
  LevelscopeHistory* history = NULL;
  require(levelscope_game_builtin("mario", &game, &error), &error);
  require(levelscope_history_new(game, kRemembered, "hamming", &history, &error), &error);

  uint32_t state = 1;
  int dealt = 0;
  for (int tries = 0; dealt < kLevelsWanted && tries < kMostTries; ++tries) {
    uint8_t cells[kHeight][kWidth];
    generate(&state, cells);
    LevelscopeLevel* level = NULL;
    require(levelscope_level_from_bytes(game, (const uint8_t*)cells, kWidth, kHeight, &level, &error),
            &error);

    LevelscopeOutcome outcome;
    LevelscopeText reason;
    LevelscopeMatch match;
    require(levelscope_play(level, NULL, &outcome, &reason, &error), &error);
    require(levelscope_history_check(history, level, kTooAlike, &match, &error), &error);
    if (outcome.verdict != LEVELSCOPE_WON) {
      printf("dropped: %s\n", reason.text);
    } else if (match.too_alike) {
      printf("dropped: %.2f like level %d\n", match.similarity, dealt - match.age);
    } else {
      double values[2];
      require(levelscope_measure(level, "linearity,leniency", NULL, values, 2, &error), &error);
      require(levelscope_history_add(history, level, &error), &error);
      printf("level %d: linearity %.2f, leniency %.2f\n", ++dealt, values[0], values[1]);
    }
    levelscope_level_free(level);
  }

  levelscope_history_free(history);
  levelscope_game_free(game);
  return dealt == kLevelsWanted ? EXIT_SUCCESS : EXIT_FAILURE;
}
