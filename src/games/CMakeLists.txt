levelscope_library(games USES play)
# In a large unit GCC stops inlining the simulator's small functions, which costs the planner a quarter of its speed.
set(simulator_sources simulator/contact.cpp simulator/motion.cpp simulator/world.cpp
  planner/distance_heuristic.cpp planner/search.cpp proof/jump_envelope.cpp)
list(TRANSFORM simulator_sources PREPEND mario/)
set_source_files_properties(${simulator_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
