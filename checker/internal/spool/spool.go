// Package spool holds bytes in memory, and past a limit in a temporary file.
package spool

import (
	"fmt"
	"io"
	"os"
)

// Spool is written at its end and read anywhere.
type Spool struct {
	limit   int
	file    *os.File
	flushed int64
	tail    []byte // what follows the file
}

// New makes a spool that keeps up to limit bytes in memory.
func New(limit int) *Spool { return &Spool{limit: limit} }

// Size is the number of bytes written.
func (s *Spool) Size() int64 { return s.flushed + int64(len(s.tail)) }

func (s *Spool) Write(data []byte) (int, error) {
	if size := len(s.tail) + len(data); size <= s.limit {
		if size > cap(s.tail) { // append would leave more garbage, and overshoot
			s.tail = append(make([]byte, 0, min(s.limit, 8*size)), s.tail...)
		}
		s.tail = append(s.tail, data...)
		return len(data), nil
	}
	if err := s.flush(data); err != nil {
		return 0, fmt.Errorf("%w; set TMPDIR to a folder with room for the rows that differ", err)
	}
	return len(data), nil
}

func (s *Spool) flush(data []byte) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "rowtally-"); err != nil {
			return err
		}
		// Without a name, the file cannot outlive a killed process. Windows refuses this until Reset.
		_ = os.Remove(s.file.Name())
	}
	for _, part := range [][]byte{s.tail, data} {
		if _, err := s.file.Write(part); err != nil {
			return err
		}
		s.flushed += int64(len(part))
	}
	s.tail = s.tail[:0]
	return nil
}

// ReadAt implements [io.ReaderAt].
func (s *Spool) ReadAt(into []byte, offset int64) (n int, err error) {
	if offset < s.flushed {
		if n, err = s.file.ReadAt(into[:min(int64(len(into)), s.flushed-offset)], offset); err != nil {
			return n, err
		}
	}
	n += copy(into[n:], s.tail[min(max(0, offset-s.flushed), int64(len(s.tail))):])
	if n < len(into) {
		return n, io.EOF
	}
	return n, nil
}

// Reader reads what has been written so far.
func (s *Spool) Reader() io.Reader { return io.NewSectionReader(s, 0, s.Size()) }

// Reset empties the spool and removes its file.
func (s *Spool) Reset() error {
	file := s.file
	s.file, s.flushed, s.tail = nil, 0, s.tail[:0]
	if file == nil {
		return nil
	}
	defer os.Remove(file.Name())
	return file.Close()
}
