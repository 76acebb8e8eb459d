// Command tesseract stands in for that program in tests under Wine, which cannot wait for a Linux process.
// It hands its arguments and input to the test's loopback server, whose address is its first argument.
package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
)

func main() {
	if err := relay(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func relay(server string, args []string) error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	reply, err := http.Post(server+"?"+url.Values{"arg": args}.Encode(), "application/octet-stream", bytes.NewReader(input))
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusOK {
		_, _ = io.Copy(os.Stderr, reply.Body)
		return fmt.Errorf("the test's server answered %s", reply.Status)
	}
	_, err = io.Copy(os.Stdout, reply.Body)
	return err
}
