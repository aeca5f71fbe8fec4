#include "precompiled.hpp"

namespace bpnn {
INSTANTIATE_TRAINING(template);
}
