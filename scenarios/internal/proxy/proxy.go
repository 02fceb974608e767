// Package proxy forwards a loopback port to a server, and breaks the link on request.
package proxy

import (
	"context"
	"io"
	"net"
	"sync"
	"sync/atomic"
)

// Proxy is one listening port.
type Proxy struct {
	listener net.Listener
	running  sync.WaitGroup
	carried  atomic.Int64

	mu               sync.Mutex
	network, address string
	links            context.Context // ends the present connections
	cut              context.CancelFunc
	flowing          chan struct{} // closed unless the link is stalled
	closed           bool
}

// Listen starts to forward a free loopback port to the address.
func Listen(network, address string) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{listener: listener, network: network, address: address, flowing: make(chan struct{})}
	p.links, p.cut = context.WithCancel(context.Background())
	close(p.flowing)
	p.running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.running.Go(func() { p.serve(client) })
		}
	})
	return p, nil
}

// Address is the host and port to connect to.
func (p *Proxy) Address() string { return p.listener.Addr().String() }

// Carried is the number of bytes forwarded so far.
func (p *Proxy) Carried() int64 { return p.carried.Load() }

// Redirect sends new connections to another address.
func (p *Proxy) Redirect(address string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.address = address
}

// Cut closes the present connections. New ones are served.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
	if !p.closed {
		p.links, p.cut = context.WithCancel(context.Background())
	}
}

// Stall holds back every byte, on old and new connections, until resume is called.
func (p *Proxy) Stall() (resume func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	gate := make(chan struct{})
	p.flowing = gate
	return sync.OnceFunc(func() { close(gate) })
}

// Close stops listening and closes every connection.
func (p *Proxy) Close() {
	_ = p.listener.Close()
	p.mu.Lock()
	p.closed = true
	p.cut()
	p.mu.Unlock()
	p.running.Wait()
}

func (p *Proxy) serve(client net.Conn) {
	defer client.Close()
	p.mu.Lock()
	ctx, cancel := context.WithCancel(p.links)
	network, address := p.network, p.address
	p.mu.Unlock()
	defer cancel()
	server, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return
	}
	defer server.Close()
	p.running.Go(func() { p.forward(ctx, server, client); cancel() })
	p.running.Go(func() { p.forward(ctx, client, server); cancel() })
	<-ctx.Done()
}

func (p *Proxy) forward(ctx context.Context, to io.Writer, from io.Reader) {
	buffer := make([]byte, 64<<10)
	for {
		n, readErr := from.Read(buffer)
		p.mu.Lock()
		flowing := p.flowing
		p.mu.Unlock()
		select {
		case <-flowing:
		case <-ctx.Done():
			return
		}
		p.carried.Add(int64(n))
		if _, err := to.Write(buffer[:n]); err != nil || readErr != nil {
			return
		}
	}
}
