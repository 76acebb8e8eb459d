// Package bench measures the oko binary beside Midscene and a shell script. It holds only benchmarks; see docs/speed.md.
package bench
