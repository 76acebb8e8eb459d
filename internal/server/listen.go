package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"oko/internal/lang"
)

// Listen opens the server's address, and returns the URL of it. Only loopback may go without TLS.
func (s *Server) Listen(ctx context.Context) (listener net.Listener, url string, err error) {
	address, err := net.ResolveTCPAddr("tcp", s.settings.Addr)
	if err != nil {
		return nil, "", lang.Errorf("the address must be HOST:PORT: %w", err)
	}
	var certificate tls.Certificate
	secure := s.settings.TLS.Cert != ""
	switch {
	case secure:
		if certificate, err = tls.LoadX509KeyPair(s.settings.TLS.Cert, s.settings.TLS.Key); err != nil {
			return nil, "", fmt.Errorf("server.tls: %w", err)
		}
		// The names that the certificate is for are the server's own.
		s.hosts = append(s.hosts, certificate.Leaf.DNSNames...)
		for _, ip := range certificate.Leaf.IPAddresses {
			s.hosts = append(s.hosts, ip.String())
		}
	case !address.IP.IsLoopback():
		return nil, "", lang.Errorf("%s is not a loopback address, so tokens would cross the network in the clear: set server.tls in oko.yaml", s.settings.Addr)
	}
	if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", address.String()); err != nil {
		return nil, "", err
	}
	if !secure {
		return listener, "http://" + listener.Addr().String(), nil
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}}
	return tls.NewListener(listener, config), "https://" + listener.Addr().String(), nil
}

// Serve serves until the context ends. The contexts of requests end with it, so streams do not hold it up.
func (s *Server) Serve(ctx context.Context, listener net.Listener, errorLog io.Writer) error {
	server := &http.Server{
		Handler: s, BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: log.New(errorLog, "oko: ", 0),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
