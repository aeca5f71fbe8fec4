#pragma once

// From delimited text to a `Table`, and from there to a `Dataset` or to predictions.

#include <bpnn/io/tables/dataset.hpp>
#include <bpnn/io/tables/predictions.hpp>
#include <bpnn/io/tables/reader.hpp>
