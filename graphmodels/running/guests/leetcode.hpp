// What LeetCode puts before a solution. leetcode.cpp follows the solution, and brings the main.
#include <bits/stdc++.h>
#include <unistd.h>

using namespace std;

// A solution may have a main of its own, which must not clash with ours.
#define main own_main
