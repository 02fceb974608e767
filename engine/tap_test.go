package engine_test

import (
	"io"
	"net"
	"regexp"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
)

// fate is what becomes of the sync at a statement. To a server, a process that
// dies is connections that close, and a paused one is connections that fall silent.
type fate int

const (
	pass        fate = iota
	dieBefore        // the statement is never sent
	dieAfter         // it is sent, and its answer is never read
	freezeAfter      // it is sent, and then nothing more until the tap is revived
)

// tap is a proxy to a server that decides each statement's fate.
type tap struct {
	Endpoint conn.Endpoint
	decide   func(statement string) fate

	mu      sync.Mutex
	thawed  *sync.Cond
	state   fate
	edit    func(answer []byte)
	clients []net.Conn
}

func newTap(server conn.Endpoint, decide func(statement string) fate) *tap {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	t := &tap{Endpoint: server, decide: decide}
	t.Endpoint.Address, t.thawed = listener.Addr().String(), sync.NewCond(&t.mu)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go t.serve(client, server.Address)
		}
	}()
	DeferCleanup(func() {
		_ = listener.Close()
		t.revive()
	})
	return t
}

func (t *tap) serve(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	t.mu.Lock()
	t.clients = append(t.clients, client)
	t.mu.Unlock()
	go func() {
		defer client.Close()
		buffer := make([]byte, 64<<10)
		for n, err := server.Read(buffer); err == nil && t.alive(); n, err = server.Read(buffer) {
			_, _ = client.Write(t.edited(buffer[:n]))
		}
	}()
	for header := make([]byte, 4); ; {
		if _, err := io.ReadFull(client, header); err != nil {
			return
		}
		packet := make([]byte, int(header[0])|int(header[1])<<8|int(header[2])<<16)
		if _, err := io.ReadFull(client, packet); err != nil || !t.alive() || !t.send(server, header, packet) {
			return
		}
	}
}

// editAnswers lets a function change the server's bytes on their way.
func (t *tap) editAnswers(edit func(answer []byte)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.edit = edit
}

func (t *tap) edited(answer []byte) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.edit != nil {
		t.edit(answer)
	}
	return answer
}

// alive waits out a freeze, and reports whether the sync has not died.
func (t *tap) alive() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.state == freezeAfter {
		t.thawed.Wait()
	}
	return t.state == pass
}

func (t *tap) send(server net.Conn, header, packet []byte) bool {
	const query = 3
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.state == dieBefore || t.state == dieAfter {
		return false
	}
	if header[3] == 0 && len(packet) > 0 && packet[0] == query && t.state == pass {
		t.state = t.decide(string(packet[1:]))
	}
	if t.state != dieBefore {
		_, _ = server.Write(append(header[:4:4], packet...))
	}
	if t.state == pass || t.state == freezeAfter {
		return true
	}
	for _, client := range t.clients {
		_ = client.Close()
	}
	t.clients = nil
	return false
}

func (t *tap) struck() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state != pass
}

func (t *tap) revive() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.state = pass
	t.thawed.Broadcast()
}

// onceAt gives the first statement that matches a fate, and lets all others pass.
func onceAt(pattern string, f fate) func(string) fate {
	match, done := regexp.MustCompile(pattern), false
	return func(statement string) fate {
		if done || !match.MatchString(statement) {
			return pass
		}
		done = true
		return f
	}
}
