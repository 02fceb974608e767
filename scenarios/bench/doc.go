// Bench times Rowtally against its peers, and prints the results as Markdown.
//
//	go run ./scenarios/bench [-only goals,wide,memory,NAME...] [-repeats N] [-scale F]
//
// It starts its own servers (lab.go), fills them (data.go), and runs each tool in
// turn as a whole process (process.go). No result counts until plain SQL, which
// shares nothing with Rowtally, has found it right (judge.go). The goal rows are
// in copy.go, follow.go, verify.go and live.go; wide.go runs the shapes of
// shapes.go; memory.go measures the large cases.
package main
