// Package userfile reads the text and YAML files that people write.
//
// A [File] is text in one normal form, however it was saved. [File.YAML] parses
// it within fixed limits. Every fault is an [Error] with file, line and column,
// and never quotes the line, which may hold a password.
package userfile
