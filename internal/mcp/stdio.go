package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oko/internal/jobs"
)

// ServeStdio serves one caller until its input or the context ends. Out must be safe for concurrent writes.
func ServeStdio(ctx context.Context, queue *jobs.Queue, caller *jobs.Caller, in io.Reader, out io.Writer, maxLine int64) error {
	messages, sound := io.Pipe()
	go func() { sound.CloseWithError(sift(in, sound, out, int(maxLine))) }()
	err := newServer(queue, caller).Run(ctx, &sdk.IOTransport{Reader: messages, Writer: keptOpen{out}})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil //nolint:nilerr // both are normal ends
	}
	return err
}

// sift answers a line that is no message itself. The SDK would end the connection, and every job with it.
func sift(in io.Reader, sound, out io.Writer, maxLine int) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		var err error
		switch _, invalid := jsonrpc.DecodeMessage(line); {
		case len(line) == 0:
		case !json.Valid(line):
			err = refuse(out, jsonrpc.CodeParseError, "the line is not JSON")
		case invalid != nil:
			err = refuse(out, jsonrpc.CodeInvalidRequest, "the line is not one message of JSON-RPC 2.0")
		default:
			_, err = fmt.Fprintf(sound, "%s\n", line)
		}
		if err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a message is longer than the limit of %d bytes", maxLine)
	}
	return lines.Err()
}

func refuse(out io.Writer, code int, message string) error {
	_, err := fmt.Fprintf(out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
	return err
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }
