// Package disruptive has the tests that reinstall, upgrade and break a lab, and
// the benchmarks. They make their own labs, on the embedded cluster.
package disruptive
