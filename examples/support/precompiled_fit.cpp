#include "precompiled.hpp"

namespace bpnn {
INSTANTIATE_FIT(template);
}
