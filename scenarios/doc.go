// Package scenarios runs scenario files against real MySQL servers.
//
// [Load] and [Builtin] read files in the language of package script. A [Runner]
// plays each in databases of its own on a pair from package servers, with the
// sync as a child process or another pipeline in its place, and gives a result
// of package outcome. Package fuzz generates scenarios; packages specs and match
// bring all this to Ginkgo and Gomega.
//
// The child process is the running program itself: a program that imports this
// package becomes the sync, before its main function, when a runner starts it so.
package scenarios
