#pragma once

// Reads delimited text.

#include <bpnn/io/tables/reader.hpp>
