// Package reports writes the result of any command for people and programs.
//
// A [Document] holds one result and its verdict. JSON is that document itself,
// and can be read back and merged. Every other format draws the same outline,
// which internal/page builds and internal/render spells.
package reports
