package conn

import (
	"encoding/hex"
	"strings"
)

// SQLMode is the mode of every session here. It keeps an AUTO_INCREMENT zero and
// impossible dates as they are, and leaves out the modes that change how SQL is
// spelled or how CHAR is padded.
const SQLMode = "NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION"

// Quote makes a name safe to use as an identifier.
func Quote(name string) string {
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

// QuoteAll is the names as a list of identifiers.
func QuoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = Quote(name)
	}
	return strings.Join(quoted, ",")
}

// Text is a string literal that means the same under every SQL mode.
func Text(s string) string {
	return "_utf8mb4 X'" + hex.EncodeToString([]byte(s)) + "'"
}
