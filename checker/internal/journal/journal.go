// Package journal records the ranges of a verification in a file, so that an interrupted one can resume.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/rowtally/rowtally/checker/result"
)

const header = "rowtally verify journal 1\n"

// Entry is one range. It is written when it is cut, and again if it is found equal.
type Entry struct {
	// Table stands for the table and all that decides how it is compared.
	Table string         `json:"table"`
	Low   []string       `json:"low"`
	High  []string       `json:"high"`
	Equal *result.Counts `json:"equal,omitempty"`
}

// Journal is an open file of entries. A nil journal records nothing.
type Journal struct {
	writing sync.Mutex
	file    *os.File
	earlier map[string]Entry
}

func place(table string, low []string) string { return fmt.Sprintf("%s%q", table, low) }

// Open reads the file, or creates it. It refuses a file that holds anything else.
func Open(path string) (*Journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("--resume: %w", err)
	}
	j := &Journal{file: file, earlier: map[string]Entry{}}
	if err := j.load(); err != nil {
		return nil, errors.Join(fmt.Errorf("--resume %s: %w", path, err), file.Close())
	}
	return j, nil
}

func (j *Journal) load() error {
	start, err := io.ReadAll(io.LimitReader(j.file, int64(len(header))))
	switch {
	case err != nil:
		return err
	case len(start) == 0:
		_, err = j.file.WriteString(header)
		return err
	case string(start) != header:
		return errors.New("the file is not the record of a verification; name a new one")
	}
	text, err := io.ReadAll(j.file)
	if err != nil {
		return err
	}
	for line := range bytes.Lines(text) {
		// A line that a kill cut short stands for nothing, and its range is read again.
		if e := (Entry{}); json.Unmarshal(line, &e) == nil {
			j.earlier[place(e.Table, e.Low)] = e
		}
	}
	_, err = j.file.WriteString("\n")
	return err
}

// Earlier finds what an earlier run wrote of the range that begins at low.
func (j *Journal) Earlier(table string, low []string) (Entry, bool) {
	if j == nil {
		return Entry{}, false
	}
	e, found := j.earlier[place(table, low)]
	return e, found
}

// Write adds an entry.
func (j *Journal) Write(e Entry) error {
	if j == nil {
		return nil
	}
	j.writing.Lock()
	defer j.writing.Unlock()
	return json.NewEncoder(j.file).Encode(e)
}

// Close closes the file, and removes it if the run is finished, so that the next one reads everything.
func (j *Journal) Close(finished bool) error {
	if j == nil {
		return nil
	}
	if err := j.file.Close(); err != nil || !finished {
		return err
	}
	return os.Remove(j.file.Name())
}
