#pragma once

#include <string>

#include "levelscope/sweep/sweep.hpp"

namespace levelscope {

/// One self-contained HTML file that shows what each parameter does.
std::string make_sweep_page(const Sweep& sweep, const Context& context = {});

}  // namespace levelscope
