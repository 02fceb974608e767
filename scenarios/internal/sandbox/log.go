package sandbox

import (
	"net/url"
	"os"
	"strings"
)

const logTailBytes = 16 << 10

// LogTail is the end of the sync's output, without the servers' passwords.
func (b *Sandbox) LogTail() string {
	data, _ := os.ReadFile(b.Log.Name())
	text := string(data)
	for _, side := range []*Side{b.Source, b.Target} {
		text = side.hidePassword(text)
	}
	if len(text) > logTailBytes {
		_, text, _ = strings.Cut(text[len(text)-logTailBytes:], "\n")
	}
	return strings.ToValidUTF8(text, "?")
}

func (s *Side) hidePassword(text string) string {
	password := string(s.Server.Endpoint.Password)
	if password == "" {
		return text
	}
	inURL := strings.TrimPrefix(url.UserPassword("", password).String(), ":")
	inSQL := strings.ReplaceAll(password, "'", "''") // Flink's client echoes the job
	return strings.NewReplacer(password, "***", inURL, "***", inSQL, "***").Replace(text)
}
