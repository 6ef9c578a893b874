/* levelscope for a running game: measure a level, play it, and ask whether it is too like the last few.
 *
 * Only fixed-size numbers, pointers and plain structs cross this interface, so C# can call it directly.
 * Strings are UTF-8 and end in a zero. There is no global state, and no call starts a thread or throws.
 * Games and levels never change, so any number of threads may share them. A history serves one at a time.
 *
 * A function that can fail returns a status, and says why in its last argument unless that is NULL.
 * Where it fails to make an object, it sets the result to NULL. Objects may be freed in any order, and
 * freeing NULL does nothing. */
#ifndef LEVELSCOPE_LEVELSCOPE_H
#define LEVELSCOPE_LEVELSCOPE_H

#include <stdint.h>

#if defined(__GNUC__)
#define LEVELSCOPE_API __attribute__((visibility("default")))
#else
#define LEVELSCOPE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define LEVELSCOPE_OK 0
#define LEVELSCOPE_BAD_INPUT 1
#define LEVELSCOPE_OUT_OF_MEMORY 2
#define LEVELSCOPE_INTERNAL_ERROR 3

#define LEVELSCOPE_WON 0        /* A run shows it. */
#define LEVELSCOPE_UNWINNABLE 1 /* That is proved. */
#define LEVELSCOPE_UNDECIDED 2

#define LEVELSCOPE_TEXT_SIZE 512

typedef struct LevelscopeGame LevelscopeGame;
typedef struct LevelscopeLevel LevelscopeLevel;
typedef struct LevelscopeHistory LevelscopeHistory;

/* Room for a message. A longer one is cut between characters. */
typedef struct LevelscopeText {
  char text[LEVELSCOPE_TEXT_SIZE];
} LevelscopeText;

/* How levels are played. A field that is 0 has its default, and so has each where NULL is passed. */
typedef struct LevelscopePlayOptions {
  int64_t max_nodes;  /* The search's node limit: the bound on a call's work. */
  int32_t time_limit; /* Seconds of Mario's game time. By default it grows with the level. */
} LevelscopePlayOptions;

typedef struct LevelscopeOutcome {
  double playability; /* 1 if won, else the share of the way that the player got. */
  float stop_x;       /* Where the player was stopped, in cells from the top left; NaN if nowhere. */
  float stop_y;
  int32_t verdict;
} LevelscopeOutcome;

/* The remembered level that is most like a new one. */
typedef struct LevelscopeMatch {
  double similarity; /* NaN if nothing is remembered. */
  int32_t age;       /* 0 is the level added last; -1 if nothing is remembered. */
  int32_t too_alike; /* 1 if the similarity reaches the threshold, else 0. */
} LevelscopeMatch;

#define LEVELSCOPE_STATUS_RUNNING 0
#define LEVELSCOPE_STATUS_WON 1
#define LEVELSCOPE_STATUS_LOST 2

/* The rules of your own game, which levelscope searches. They must be deterministic. Callbacks run on the
 * thread that asked, and a state is any pointer but NULL. */
typedef struct LevelscopeSimulator {
  void* context; /* Passed to `create`. It must outlive the game and its levels. */
  /* The initial state of width x height symbols, row by row from the top; NULL makes the level undecided. */
  void* (*create)(void* context, const char* const* cells, int32_t width, int32_t height);
  void* (*clone)(const void* state);
  void (*destroy)(void* state);
  /* These two write up to `capacity` items and return how many there are. Where that is more, they are called
   * again with enough room. States with equal keys must have the same futures. */
  int32_t (*actions)(const void* state, int32_t* actions, int32_t capacity);
  int32_t (*key)(const void* state, uint8_t* bytes, int32_t capacity);
  void (*apply)(void* state, int32_t action);
  int32_t (*status)(const void* state); /* One of LEVELSCOPE_STATUS_... */
  /* The last two may be NULL. The player's cell; and a guess at the actions left, which guides the search. */
  void (*position)(const void* state, float* column, float* row);
  double (*estimate)(const void* state);
} LevelscopeSimulator;

/* Such as "0.1.0". The string belongs to the library. */
LEVELSCOPE_API const char* levelscope_version(void);

/* A built-in game, such as "mario", or "generic" for any symbols without roles. */
LEVELSCOPE_API int32_t levelscope_game_builtin(const char* name, LevelscopeGame** game,
                                               LevelscopeText* error);
/* A game from the text of a game file. */
LEVELSCOPE_API int32_t levelscope_game_parse(const char* toml, LevelscopeGame** game, LevelscopeText* error);
/* A game with the tiles of `game`, whose levels are played on `simulator`. The struct is copied. */
LEVELSCOPE_API int32_t levelscope_game_with_simulator(const LevelscopeGame* game,
                                                      const LevelscopeSimulator* simulator,
                                                      LevelscopeGame** result, LevelscopeText* error);
LEVELSCOPE_API void levelscope_game_free(LevelscopeGame* game);

/* The next three copy what they are given, and refuse a symbol that the game lacks. */

/* From width x height ASCII symbols, row by row from the top, without line ends. */
LEVELSCOPE_API int32_t levelscope_level_from_bytes(const LevelscopeGame* game, const uint8_t* cells,
                                                   int32_t width, int32_t height, LevelscopeLevel** level,
                                                   LevelscopeText* error);
/* From tile ids in the same order. Id i stands for character i of `symbols`, such as "-XE". Where `symbols`
 * is NULL, the ids in decimal are the game's symbols. */
LEVELSCOPE_API int32_t levelscope_level_from_ids(const LevelscopeGame* game, const int32_t* cells,
                                                 int32_t width, int32_t height, const char* symbols,
                                                 LevelscopeLevel** level, LevelscopeText* error);
/* From equally long lines, ended by LF or CRLF. */
LEVELSCOPE_API int32_t levelscope_level_from_text(const LevelscopeGame* game, const char* text,
                                                  LevelscopeLevel** level, LevelscopeText* error);
LEVELSCOPE_API void levelscope_level_free(LevelscopeLevel* level);

/* Writes a value for each of `metrics`, which are `count` names with commas between them:
 * "linearity,leniency". A value that does not exist is NaN. */
LEVELSCOPE_API int32_t levelscope_measure(const LevelscopeLevel* level, const char* metrics,
                                          const LevelscopePlayOptions* options, double* values, int32_t count,
                                          LevelscopeText* error);

/* `reason`, which may be NULL, gets what stopped the player and where. */
LEVELSCOPE_API int32_t levelscope_play(const LevelscopeLevel* level, const LevelscopePlayOptions* options,
                                       LevelscopeOutcome* outcome, LevelscopeText* reason,
                                       LevelscopeText* error);

/* `metric` is such as "hamming" or "tile_patterns_2x2"; NULL is "perceptual". */
LEVELSCOPE_API int32_t levelscope_similarity(const LevelscopeLevel* a, const LevelscopeLevel* b,
                                             const char* metric, double* similarity, LevelscopeText* error);

/* Remembers the last `capacity` levels that are added to it. `metric` is as above. */
LEVELSCOPE_API int32_t levelscope_history_new(const LevelscopeGame* game, int32_t capacity,
                                              const char* metric, LevelscopeHistory** history,
                                              LevelscopeText* error);
/* Is this level too like one that is remembered? Asking does not add it. */
LEVELSCOPE_API int32_t levelscope_history_check(LevelscopeHistory* history, const LevelscopeLevel* level,
                                                double threshold, LevelscopeMatch* match,
                                                LevelscopeText* error);
LEVELSCOPE_API int32_t levelscope_history_add(LevelscopeHistory* history, const LevelscopeLevel* level,
                                              LevelscopeText* error);
LEVELSCOPE_API void levelscope_history_free(LevelscopeHistory* history);

#ifdef __cplusplus
}
#endif

#endif
