// Package testport is the private protocol between a manager and a client. It stands in for
// the platform's testing interface: small calls, each answered with a view of the whole client.
package testport

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"

	"oko/internal/practice/wording"
)

// ErrLost means that the client has gone.
var ErrLost = wording.Error("TestClient connection was lost")

// Reply answers a Request, once the client has finished what the request began.
type Reply struct {
	Error string
	View  *View
}

// Call is a request waiting for the client's loop. Reply has room for the answer.
type Call struct {
	Request
	Reply chan<- Reply
}

// Listen accepts managers on a loopback port until ctx ends.
func Listen(ctx context.Context, port string) (<-chan Call, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", port))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	calls := make(chan Call)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go serve(ctx, conn, calls)
		}
	}()
	return calls, nil
}

func serve(ctx context.Context, conn net.Conn, calls chan<- Call) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	decoder, replies := json.NewDecoder(conn), make(chan Reply, 1)
	for {
		call := Call{Reply: replies}
		if decoder.Decode(&call.Request) != nil {
			return
		}
		select {
		case calls <- call:
		case <-ctx.Done():
			return
		}
		select {
		case reply := <-replies:
			_ = json.NewEncoder(conn).Encode(reply) // the next read fails too
		case <-ctx.Done():
			return
		}
	}
}

// Conn is a manager's connection to a client.
type Conn struct {
	net.Conn
	decoder *json.Decoder
}

// Dial connects to a client.
func Dial(ctx context.Context, address string) (*Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return &Conn{conn, json.NewDecoder(conn)}, nil
}

// Do makes a call. It waits for as long as the client takes, and returns a view even when the
// client refuses the call.
func (c *Conn) Do(ctx context.Context, r Request) (*View, error) {
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	var reply Reply
	err := json.NewEncoder(c).Encode(r)
	if err == nil {
		err = c.decoder.Decode(&reply)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLost, err)
	}
	if reply.Error != "" {
		return reply.View, errors.New(reply.Error)
	}
	return reply.View, nil
}
