package userfile

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a file. Beyond them it is refused.
const (
	MaxBytes     = 2 << 20
	MaxDepth     = 32      // of brackets, lists and mappings
	MaxTokens    = 100_000 // words and symbols of a YAML document, or of one SQL statement
	maxNodes     = 200_000 // of a YAML document, with its aliases expanded
	maxFields    = 2_000   // of one mapping
	maxNameBytes = 256
)

// File is UTF-8 text with no byte-order mark, whose lines end in "\n".
type File struct {
	Name string
	Text string
}

// Read reads the file at path.
func Read(path string) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxBytes+1))
	if err != nil {
		return File{}, err
	}
	return New(path, data)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// New takes the bytes of a file: UTF-8, or UTF-16 with a byte-order mark.
func New(name string, data []byte) (File, error) {
	if len(data) > MaxBytes {
		return File{}, fmt.Errorf("%s: the file is larger than the limit of %d MiB", name, MaxBytes>>20)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	f := File{Name: name, Text: lineEnds.Replace(string(data))}
	for i, r := range f.Text {
		if r == 0 || (r == utf8.RuneError && !strings.HasPrefix(f.Text[i:], string(utf8.RuneError))) {
			return File{}, f.at(i).Errorf("this is not UTF-8 text; save the file as UTF-8")
		}
	}
	return f, nil
}

func (f File) at(offset int) Place {
	before := f.Text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return Place{File: f.Name, Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1}
}

// Place is a position in a file. Lines and columns count from 1.
type Place struct {
	File         string
	Line, Column int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Errorf is an [Error] at this place.
func (p Place) Errorf(format string, args ...any) error {
	return &Error{Place: p, Err: fmt.Errorf(format, args...)}
}

// Error is a fault at a place in a file.
type Error struct {
	Place Place
	Err   error
}

func (e *Error) Error() string { return e.Place.String() + ": " + e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }
