#pragma once

// From delimited text to a `Table`, and from there to a `Dataset` or to predictions.

#include <bpnn/io/csv/dataset_builder.hpp>
#include <bpnn/io/csv/table.hpp>
#include <bpnn/io/csv/table_inputs.hpp>
