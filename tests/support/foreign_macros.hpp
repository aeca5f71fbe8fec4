#pragma once

// The macros with ordinary names that other libraries define before a user includes bpnn.

#include <cstddef>  // libstdc++ removes `min` and `max`, but only in its first header

// NOLINTBEGIN(bugprone-macro-parentheses)

// Qt
#define slots
#define signals public
#define emit
#define foreach for
#define forever for (;;)

// <windows.h>
#define far
#define near
#define small char
#define interface struct
#define IN
#define OUT
#define ERROR 0
#ifndef BPNN_WITHOUT_MIN_AND_MAX
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#endif

// X11
#define None 0L
#define Status int
#define Bool int
#define True 1
#define False 0
#define Success 0
#define Always 2

// NOLINTEND(bugprone-macro-parentheses)
