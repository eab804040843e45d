// Runs the ranks of a test as child processes.

#ifndef MARCHKIT_TESTS_CORE_COLLECTIVE_PROCESSES_H_
#define MARCHKIT_TESTS_CORE_COLLECTIVE_PROCESSES_H_

#include <functional>
#include <string>
#include <vector>

namespace marchkit::test {

// Returns 16 random digits.
std::string UniqueName();

// Has GoogleTest print only this process's failures, with its rank, and write no report.
void ReportOnlyFailures(int rank);

// Forks a child for each rank, which exits with body(rank). Returns each one's exit status, or
// minus the signal that ended it.
std::vector<int> Fork(int ranks, const std::function<int(int)>& body);

// Within a case: expects that body(rank) fails no check in any child, and that only `victim` dies.
void OnEachRank(int ranks, const std::function<void(int)>& body, int victim = -1);

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_CORE_COLLECTIVE_PROCESSES_H_
